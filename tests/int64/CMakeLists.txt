find_package(SPIRV-Tools CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(int64_test SOURCES ${sources} LIBRARIES hone_device hone::hone SPIRV-Tools)

foreach(level O0 O)
  add_test(NAME int64_stages_${level} COMMAND hone_cli test -${level} --lower=int64
                                              ${CMAKE_CURRENT_SOURCE_DIR}/stages.amber)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(passes_test SOURCES ${sources} LIBRARIES hone::hone hone_command_line hone_device SPIRV-Tools)

foreach(level O Os)
  hone_add_script_run(passes_scripts_${level} "[4-9]" -${level} --verify-each ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
endforeach()

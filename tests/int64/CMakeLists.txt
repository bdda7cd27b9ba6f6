# The tests of the other lowerings share these.
add_library(hone_lowering_support STATIC support.cpp kernel.cpp)
hone_target(hone_lowering_support UNOPTIMIZED)
target_link_libraries(hone_lowering_support PUBLIC hone_device hone::hone SPIRV-Tools GTest::gtest)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
hone_add_test(int64_test SOURCES ${sources} LIBRARIES hone_lowering_support)

foreach(level O0 O)
  hone_add_script_run(int64_stages_${level} 1 -${level} --lower=int64 ${CMAKE_CURRENT_SOURCE_DIR}/stages.amber)
endforeach()

hone_add_script_run(int64_swiftshader "[1-9][0-9]" -O --lower=int64 ${PROJECT_SOURCE_DIR}/shaders/conformance/int64)
hone_run_on_swiftshader(int64_swiftshader)

file(GLOB interpreter CONFIGURE_DEPENDS interpreter/*.cpp)
add_library(hone_random_interpreter STATIC ${interpreter})
hone_target(hone_random_interpreter)
# Fast in any build. A header that was precompiled without optimization would not fit that.
target_compile_options(hone_random_interpreter PRIVATE -O1)
set_target_properties(hone_random_interpreter PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_link_libraries(hone_random_interpreter PRIVATE hone::core SPIRV-Headers::SPIRV-Headers)

add_library(hone_random STATIC check.cpp choices.cpp glsl_flavor.cpp glsl_generator.cpp glsl_types.cpp run_shader.cpp
                               soak.cpp spirv_generator.cpp translate.cpp variants.cpp)
add_executable(hone-soak main.cpp)
foreach(target hone_random hone-soak)
  hone_target(${target} UNOPTIMIZED) # the time goes to the validator and the driver
  target_link_libraries(${target} PRIVATE GTest::gtest) # whose settings the precompiled header has
endforeach()
target_link_libraries(hone_random PUBLIC hone_random_interpreter hone_script hone::hone hone_command_line
                                  PRIVATE SPIRV-Headers::SPIRV-Headers)
target_link_libraries(hone-soak PRIVATE hone_random)

hone_add_test(random_test SOURCES random_test.cpp LIBRARIES hone_random SPIRV-Tools)
add_test(NAME random_swiftshader COMMAND random_test --gtest_brief=1 --gtest_filter=*OnTheDevice)
hone_run_on_swiftshader(random_swiftshader)

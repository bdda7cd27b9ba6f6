add_library(hone_random STATIC check.cpp choices.cpp glsl_generator.cpp glsl_types.cpp interpreter.cpp
                               interpreter_lanes.cpp run_shader.cpp soak.cpp spirv_generator.cpp)
add_executable(hone-soak main.cpp)
foreach(target hone_random hone-soak)
  hone_target(${target} UNOPTIMIZED) # the time goes to the validator and the driver
  target_link_libraries(${target} PRIVATE GTest::gtest) # whose settings the precompiled header has
endforeach()
set_source_files_properties(interpreter.cpp interpreter_lanes.cpp PROPERTIES COMPILE_OPTIONS -O1
                                                                         SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(hone_random PUBLIC hone_script hone::hone hone_command_line PRIVATE SPIRV-Headers::SPIRV-Headers)
target_link_libraries(hone-soak PRIVATE hone_random)

hone_add_test(random_test SOURCES random_test.cpp LIBRARIES hone_random SPIRV-Tools)

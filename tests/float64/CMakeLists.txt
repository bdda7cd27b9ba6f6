hone_add_test(float64_test SOURCES arithmetic_test.cpp module_test.cpp LIBRARIES hone_lowering_support)
add_test(NAME float64_swiftshader COMMAND float64_test --gtest_brief=1 --gtest_filter=Float64Arithmetic.*)

set(vertex_data ${CMAKE_CURRENT_SOURCE_DIR}/vertex-data.vkscript)
set(scripts ${PROJECT_SOURCE_DIR}/shaders/conformance/float64 ${vertex_data})
hone_add_script_run(float64_scripts 4 -O0 --lower=float64,int64 ${scripts})
list(APPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/every-type.amber ${CMAKE_CURRENT_SOURCE_DIR}/last-bytes.amber)
hone_add_script_run(emulation_in_scripts 6 -O --emulate=all ${scripts})

add_test(NAME float64_not_emulated COMMAND hone_cli test ${vertex_data})
set_tests_properties(float64_not_emulated PROPERTIES PASS_REGULAR_EXPRESSION
                                                     "needs shaderFloat64. --emulate=int64,float64 would run it")

# With --native, `hone test` is an application like any other: it asks for the features, extensions and formats.
add_test(NAME emulation_in_the_layer
         COMMAND hone_cli exec --emulate=all -- $<TARGET_FILE:hone_cli> test -j1 --native ${scripts})
set_tests_properties(emulation_in_the_layer PROPERTIES PASS_REGULAR_EXPRESSION "\n6 passed, 0 failed, 0 skipped\n"
                                                       FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error:")

hone_run_on_swiftshader(float64_swiftshader emulation_in_scripts float64_not_emulated emulation_in_the_layer)

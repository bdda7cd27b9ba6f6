hone_add_test(float64_test SOURCES arithmetic_test.cpp module_test.cpp LIBRARIES hone_lowering_support)
add_test(NAME float64_swiftshader COMMAND float64_test --gtest_brief=1 --gtest_filter=Float64Arithmetic.*)

hone_add_script_run(float64_scripts 3 -O0 --lower=float64 ${PROJECT_SOURCE_DIR}/shaders/conformance/float64)
hone_add_script_run(float64_scripts_swiftshader 3 -O --emulate=all ${PROJECT_SOURCE_DIR}/shaders/conformance/float64)
hone_run_on_swiftshader(float64_swiftshader float64_scripts_swiftshader)

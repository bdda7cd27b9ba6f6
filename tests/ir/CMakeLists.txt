file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(ir_test SOURCES ${sources} LIBRARIES hone::hone SPIRV-Headers::SPIRV-Headers SPIRV-Tools)
# The test of the algebraic rules runs 2^24 cases for some.
set_source_files_properties(rule_model.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

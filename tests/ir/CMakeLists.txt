file(GLOB sources CONFIGURE_DEPENDS *.cpp)

set(page ${PROJECT_SOURCE_DIR}/docs/ir.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "#include \"ir/pass.hpp\"[^`]*" example "${text}")
file(CONFIGURE OUTPUT example_pass.cpp CONTENT "${example}" @ONLY)
list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/example_pass.cpp)

hone_add_test(ir_test SOURCES ${sources} LIBRARIES hone::hone SPIRV-Headers::SPIRV-Headers SPIRV-Tools)
# The test of the algebraic rules runs 2^24 cases for some.
set_source_files_properties(rule_model.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

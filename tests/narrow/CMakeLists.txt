file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(narrow_test SOURCES ${sources} LIBRARIES hone_lowering_support)

add_test(NAME narrow_swiftshader COMMAND narrow_test --gtest_brief=1)
hone_run_on_swiftshader(narrow_swiftshader)

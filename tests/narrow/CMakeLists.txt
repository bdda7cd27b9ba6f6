file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(narrow_test SOURCES ${sources} LIBRARIES hone_lowering_support)

add_test(NAME narrow_swiftshader COMMAND narrow_test --gtest_brief=1)
hone_run_on_swiftshader(narrow_swiftshader)

set(stages ${CMAKE_CURRENT_SOURCE_DIR}/stages.amber)
hone_add_script_run(narrow_stages 1 -O0 --lower=float16,int16,storage16 ${stages})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(narrow_test SOURCES ${sources} LIBRARIES hone_lowering_support)
add_test(NAME narrow_swiftshader COMMAND narrow_test --gtest_brief=1)

foreach(level O0 O)
  hone_add_script_run(narrow_stages_${level} 1 -${level} --emulate=all ${CMAKE_CURRENT_SOURCE_DIR}/stages.amber)
endforeach()

hone_run_on_swiftshader(narrow_swiftshader narrow_stages_O)

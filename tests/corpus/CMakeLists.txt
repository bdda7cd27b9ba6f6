hone_add_test(corpus_test SOURCES corpus_test.cpp interface.cpp LIBRARIES hone::hone hone_command_line
                                                                          SPIRV-Headers::SPIRV-Headers SPIRV-Tools)
if(NOT HONE_CORPUS)
  set_tests_properties(corpus_test PROPERTIES DISABLED TRUE)
endif()

find_package(SPIRV-Tools CONFIG REQUIRED)
hone_add_test(corpus_test SOURCES corpus_test.cpp interface.cpp LIBRARIES hone::hone hone_tools_common
                                                                          SPIRV-Headers::SPIRV-Headers SPIRV-Tools)

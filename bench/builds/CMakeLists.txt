find_program(HONE_GLSLC glslc)
find_program(HONE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR)

hone_add_benchmark(builds SOURCES main.cpp ../compile/process.cpp LIBRARIES hone::hone hone_command_line)
target_compile_definitions(
  hone-bench-builds PRIVATE HONE_PROGRAM="$<TARGET_FILE:hone_cli>" HONE_GLSLC_PROGRAM="$<TARGET_FILE:hone-glslc>"
                            HONE_GLSLC="$<$<BOOL:${HONE_GLSLC}>:${HONE_GLSLC}>" HONE_CMAKE="${CMAKE_COMMAND}")
target_compile_definitions(hone-bench-builds PRIVATE HONE_GLSLANG_PROGRAM="$<TARGET_FILE:hone-glslang>"
                                                     HONE_GLSLANG="$<$<BOOL:${HONE_GLSLANG}>:${HONE_GLSLANG}>")
add_dependencies(hone-bench-builds hone_cli hone-glslc hone-glslang)

find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_program(HONE_SPIRV_OPT spirv-opt)
find_program(HONE_GLSLC glslc)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hone-bench ${sources})
hone_target(hone-bench)
target_link_libraries(hone-bench PRIVATE hone::hone hone_command_line SPIRV-Tools-opt)
target_compile_definitions(hone-bench PRIVATE HONE_PROGRAM="$<TARGET_FILE:hone_cli>" HONE_SPIRV_OPT="${HONE_SPIRV_OPT}"
                                              HONE_GLSLC="$<$<BOOL:${HONE_GLSLC}>:${HONE_GLSLC}>")
target_compile_definitions(hone-bench PRIVATE HONE_OPT_PROGRAM="$<TARGET_FILE:hone-opt>")
add_dependencies(hone-bench hone_cli hone-opt)
add_dependencies(hone_benchmarks hone-bench)

find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_program(HONE_SPIRV_OPT spirv-opt)
find_program(HONE_GLSLC glslc)

# Shared with the machine code benchmark.
set(shared contestants.cpp process.cpp shaders.cpp)
add_library(hone_bench_contestants STATIC ${shared})
hone_target(hone_bench_contestants)
target_link_libraries(hone_bench_contestants PUBLIC hone::hone hone_command_line SPIRV-Tools-opt)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared})
add_executable(hone-bench ${sources})
hone_target(hone-bench)
target_link_libraries(hone-bench PRIVATE hone_bench_contestants)
target_compile_definitions(hone-bench PRIVATE HONE_PROGRAM="$<TARGET_FILE:hone_cli>" HONE_SPIRV_OPT="${HONE_SPIRV_OPT}"
                                              HONE_GLSLC="$<$<BOOL:${HONE_GLSLC}>:${HONE_GLSLC}>")
target_compile_definitions(hone-bench PRIVATE HONE_OPT_PROGRAM="$<TARGET_FILE:hone-opt>")
add_dependencies(hone-bench hone_cli hone-opt)
add_dependencies(hone_benchmarks hone-bench)

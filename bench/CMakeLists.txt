add_custom_target(hone_benchmarks)

# Builds bin/hone-bench-NAME, which `./dev bench NAME` runs, as does a plain `./dev bench`.
function(hone_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(hone-bench-${name} ${arg_SOURCES})
  hone_target(hone-bench-${name})
  target_compile_definitions(hone-bench-${name} PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(hone-bench-${name} PRIVATE ${arg_LIBRARIES})
  add_dependencies(hone_benchmarks hone-bench-${name})
endfunction()

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark IN LISTS benchmarks)
  cmake_path(GET benchmark PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

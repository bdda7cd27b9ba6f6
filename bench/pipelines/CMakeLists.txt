hone_add_benchmark(pipelines SOURCES main.cpp launch.cpp LIBRARIES hone_device hone::hone hone_command_line)
add_dependencies(hone-bench-pipelines hone_layer)

hone_add_benchmark(pipelines SOURCES main.cpp LIBRARIES hone_layer_application hone::hone hone_command_line)
add_dependencies(hone-bench-pipelines hone_layer)
target_compile_definitions(hone-bench-pipelines PRIVATE HONE_LAYER_PATH="${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d")

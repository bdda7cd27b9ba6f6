find_package(SPIRV-Tools-opt CONFIG REQUIRED)
hone_add_benchmark(shaders SOURCES main.cpp ../compile/contestants.cpp ../compile/process.cpp
                   LIBRARIES hone_script hone::hone hone_command_line SPIRV-Tools-opt)

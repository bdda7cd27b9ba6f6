# The other programs link the flags too, to tell whose they are.
add_library(hone_glslang_flags STATIC flags.cpp resource_flags.cpp)
hone_target(hone_glslang_flags)
target_link_libraries(hone_glslang_flags PUBLIC hone_command_line)

add_executable(hone-glslang main.cpp include_search.cpp outputs.cpp)
add_executable(hone::glslang ALIAS hone-glslang)
hone_target(hone-glslang)
hone_compiles_glsl(hone-glslang)
target_link_libraries(hone-glslang PRIVATE hone_driver hone_glslang_flags)
hone_elf_link_options(hone-glslang LINKER:--gc-sections)

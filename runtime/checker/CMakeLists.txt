file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_checker STATIC ${sources})
hone_target(hone_checker)
target_link_libraries(hone_checker PUBLIC hone_script PRIVATE SPIRV-Headers::SPIRV-Headers)

# The full library: the core, and everything that needs glslang or SPIRV-Tools.

find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED) # glslang's targets refer to it
find_package(glslang CONFIG REQUIRED)

file(GLOB source_frontend CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/frontend/source/*.cpp)
add_library(hone STATIC compile.cpp ${source_frontend})
add_library(hone::hone ALIAS hone)
hone_target(hone)
target_link_libraries(hone PUBLIC hone::core)
target_link_libraries(hone PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
                                   SPIRV-Tools)

find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)

# The registry must be that of the headers in use, so it is looked for beside them alone.
cmake_path(GET Vulkan_INCLUDE_DIR PARENT_PATH vulkan_prefix)
find_file(HONE_VULKAN_REGISTRY vk.xml PATHS ${vulkan_prefix}/share/vulkan/registry NO_DEFAULT_PATH REQUIRED)
get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(HONE_SPIRV_CORE_GRAMMAR spirv/unified1/spirv.core.grammar.json PATHS ${spirv_includes} NO_DEFAULT_PATH REQUIRED)

set(tables features.inc spirv_requirements.inc formats.inc enumerants.inc structure_sizes.inc)
list(TRANSFORM tables PREPEND ${HONE_GENERATED_DIR}/runtime/)
add_custom_command(
  OUTPUT ${tables}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_tables.py ${HONE_VULKAN_REGISTRY}
          ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h ${HONE_SPIRV_CORE_GRAMMAR} ${HONE_GENERATED_DIR}/runtime
  DEPENDS generate_tables.py ${HONE_VULKAN_REGISTRY} ${HONE_SPIRV_CORE_GRAMMAR}
  COMMENT "Generating Vulkan tables")
add_custom_target(hone_vulkan_tables DEPENDS ${tables})

add_library(hone_spirv_needs STATIC spirv_needs.cpp)
add_dependencies(hone_spirv_needs hone_vulkan_tables)
hone_target(hone_spirv_needs)
target_link_libraries(hone_spirv_needs PUBLIC hone::core PRIVATE SPIRV-Headers::SPIRV-Headers)

add_subdirectory(layer)
if(HONE_BUILD_TOOLS)
  add_subdirectory(checker)
  add_subdirectory(device)
  add_subdirectory(machine_code)
  add_subdirectory(script)
endif()

include(GNUInstallDirs)

find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)
find_path(HONE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Shared with `hone exec`.
add_library(hone_layer_settings STATIC settings.cpp)
hone_target(hone_layer_settings)
target_link_libraries(hone_layer_settings PUBLIC hone::core)

set(structure_sizes ${HONE_GENERATED_DIR}/runtime/layer/structure_sizes.inc)
add_custom_command(
  OUTPUT ${structure_sizes}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_structure_sizes.py ${HONE_VULKAN_REGISTRY}
          ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h ${structure_sizes}
  DEPENDS generate_structure_sizes.py ${HONE_VULKAN_REGISTRY}
  COMMENT "Generating the sizes of Vulkan structures")

add_library(
  hone_layer MODULE
  cache_uuids.cpp
  entry.cpp
  files.cpp
  hash.cpp
  int64_features.cpp
  log.cpp
  module_outline.cpp
  objects.cpp
  pipeline_inputs.cpp
  pipelines.cpp
  rewriter.cpp
  settings_sources.cpp
  shader.cpp
  shader_modules.cpp
  shader_objects.cpp
  structures.cpp
  vertex_formats.cpp
  ${structure_sizes})
hone_target(hone_layer)
set_target_properties(hone_layer PROPERTIES OUTPUT_NAME VkLayer_hone LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(hone_layer SYSTEM PRIVATE ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_layer PRIVATE hone_layer_settings Vulkan::Headers SPIRV-Headers::SPIRV-Headers ${CMAKE_DL_LIBS})
# The application may bring any C++ runtime, or none. The layer's own cannot free its exception pool, so the library
# stays loaded (nodelete) rather than leak a pool for each instance.
target_link_options(hone_layer PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed,--gc-sections,-z,nodelete)

# A manifest names the library by a relative path: the tree can move, and never loads another installation's copy.
function(write_manifest folder library_folder output)
  cmake_path(RELATIVE_PATH library_folder BASE_DIRECTORY ${folder} OUTPUT_VARIABLE relative)
  set(library_path ${relative}/libVkLayer_hone.so)
  configure_file(VkLayer_hone.json.in ${output}/VkLayer_hone.json @ONLY)
endfunction()

set(built_manifests ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d)
set(installed_manifests ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d)
write_manifest(${built_manifests} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${built_manifests})
write_manifest(${installed_manifests} ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_CURRENT_BINARY_DIR}/install)

install(TARGETS hone_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/install/VkLayer_hone.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)

# Where an installed `hone exec` finds both, seen from its own folder.
file(RELATIVE_PATH to_manifests ${CMAKE_INSTALL_FULL_BINDIR} ${installed_manifests})
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
add_library(hone_layer_location INTERFACE)
target_compile_definitions(hone_layer_location INTERFACE HONE_INSTALLED_MANIFESTS="${to_manifests}"
                                                         HONE_INSTALLED_LIBRARIES="${to_libraries}")

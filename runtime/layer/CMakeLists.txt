include(GNUInstallDirs)

find_path(HONE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The 32-bit files have names of their own, so that one folder can hold both kinds. The loader goes by library_arch.
math(EXPR library_arch "${CMAKE_SIZEOF_VOID_P} * 8")
set(file_stem VkLayer_hone)
if(library_arch EQUAL 32)
  string(APPEND file_stem _32)
endif()

# Shared with `hone exec`.
add_library(hone_layer_settings STATIC settings.cpp)
hone_target(hone_layer_settings)
target_link_libraries(hone_layer_settings PUBLIC hone::core)

# Tested apart from a device.
add_library(hone_layer_cache STATIC disk_cache.cpp hash.cpp log.cpp)
hone_target(hone_layer_cache)
target_include_directories(hone_layer_cache SYSTEM PRIVATE ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_layer_cache PUBLIC hone_layer_settings)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(settings|disk_cache|hash|log)\\.cpp$")
add_library(hone_layer MODULE ${sources})
add_dependencies(hone_layer hone_vulkan_tables)
hone_target(hone_layer)
set_target_properties(hone_layer PROPERTIES OUTPUT_NAME ${file_stem} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(hone_layer PRIVATE hone_layer_cache Vulkan::Headers SPIRV-Headers::SPIRV-Headers ${CMAKE_DL_LIBS})
# The application may bring any C++ runtime, or none. The layer's own cannot free its exception pool, so the library
# stays loaded (nodelete) rather than leak a pool for each instance. The build id salts whatever is stored.
hone_elf_link_options(hone_layer -static-libstdc++ -static-libgcc
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed,--gc-sections,-z,nodelete)
if(NOT MSVC)
  target_link_options(hone_layer PRIVATE LINKER:--build-id=sha1)
endif()
hone_export_marked(hone_layer ${CMAKE_CURRENT_SOURCE_DIR}/entry.cpp)

set(library_name lib${file_stem}.so)
set(manifest_platform LINUX)
if(WIN32)
  set_target_properties(hone_layer PROPERTIES PREFIX "")
  set(library_name ${file_stem}.dll)
  set(manifest_platform WINDOWS)
endif()

# A manifest names the library by a relative path: the tree can move, and never loads another installation's copy.
function(write_manifest folder library_folder output)
  cmake_path(RELATIVE_PATH library_folder BASE_DIRECTORY ${folder} OUTPUT_VARIABLE relative)
  set(library_path ${relative}/${library_name})
  if(WIN32) # the loader knows a relative path by its backslashes
    string(REPLACE "/" "\\\\" library_path ${library_path})
  endif()
  if(folder MATCHES "implicit_layer.d$")
    set(switches [[

    "enable_environment": {"ENABLE_HONE": "1"},
    "disable_environment": {"DISABLE_HONE": "1"},]])
  endif()
  configure_file(VkLayer_hone.json.in ${output}/${file_stem}.json @ONLY)
endfunction()

# Both manifests have one name, so that the loader takes the layer once however it is asked for.
foreach(kind explicit implicit)
  set(folder vulkan/${kind}_layer.d)
  set(staged ${CMAKE_CURRENT_BINARY_DIR}/install/${kind})
  write_manifest(${PROJECT_BINARY_DIR}/share/${folder} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
                 ${PROJECT_BINARY_DIR}/share/${folder})
  write_manifest(${CMAKE_INSTALL_FULL_DATADIR}/${folder} ${CMAKE_INSTALL_FULL_LIBDIR} ${staged})
  install(FILES ${staged}/${file_stem}.json DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT layer)
endforeach()
install(TARGETS hone_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)

# Where an installed `hone exec` finds both, seen from its own folder.
file(RELATIVE_PATH to_manifests ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
add_library(hone_layer_location INTERFACE)
target_compile_definitions(hone_layer_location INTERFACE HONE_INSTALLED_MANIFESTS="${to_manifests}"
                                                         HONE_INSTALLED_LIBRARIES="${to_libraries}"
                                                         HONE_LAYER_STEM="${file_stem}"
                                                         HONE_LAYER_LIBRARY="${library_name}")

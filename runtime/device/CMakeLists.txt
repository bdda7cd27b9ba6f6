file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_device STATIC ${sources})
add_dependencies(hone_device hone_vulkan_tables)
hone_target(hone_device)
target_link_libraries(hone_device PUBLIC hone_spirv_needs Vulkan::Vulkan Threads::Threads PRIVATE SPIRV-Headers::SPIRV-Headers)

# The loader searches the system's folders by itself, but not an environment that nobody activated. The programs and the
# tests find this link among their private files. It is not installed.
if(NOT WIN32 AND NOT vulkan_prefix MATCHES "^/usr(/local)?$")
  foreach(folder lib tests/lib)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/hone/${PROJECT_VERSION})
    file(CREATE_LINK ${vulkan_prefix}/share/vulkan ${PROJECT_BINARY_DIR}/${folder}/hone/${PROJECT_VERSION}/vulkan SYMBOLIC)
  endforeach()
endif()

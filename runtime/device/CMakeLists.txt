file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_device STATIC ${sources})
add_dependencies(hone_device hone_vulkan_tables)
hone_target(hone_device)
target_link_libraries(hone_device PUBLIC hone::core Vulkan::Vulkan Threads::Threads PRIVATE SPIRV-Headers::SPIRV-Headers)

# The loader searches the system's folders by itself, but not an environment that nobody activated.
if(NOT vulkan_prefix MATCHES "^/usr(/local)?$")
  file(REAL_PATH ${vulkan_prefix}/share/vulkan vulkan_data)
  set_property(SOURCE instance.cpp PROPERTY COMPILE_DEFINITIONS HONE_VULKAN_DATA="${vulkan_data}")
endif()

find_package(PNG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_script STATIC ${sources})
hone_target(hone_script)
target_link_libraries(hone_script PUBLIC hone_device hone::hone PRIVATE PNG::PNG SPIRV-Headers::SPIRV-Headers)
add_dependencies(hone_script hone_vulkan_tables)

# `hone test` finds its own suite from the executable's place, in the build folder as in an installation.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/shaders/conformance DESTINATION share/hone)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hone)
if(CMAKE_HOST_WIN32) # where a link takes special rights
  file(COPY ${PROJECT_SOURCE_DIR}/shaders/conformance DESTINATION ${PROJECT_BINARY_DIR}/share/hone)
else()
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shaders/conformance ${PROJECT_BINARY_DIR}/share/hone/conformance SYMBOLIC)
endif()

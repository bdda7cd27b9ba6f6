# SPIRV-Tools, for every folder. A static installation, as the Vulkan SDK's, has its target under another name.
find_package(SPIRV-Tools CONFIG REQUIRED)
if(NOT TARGET SPIRV-Tools)
  add_library(SPIRV-Tools ALIAS SPIRV-Tools-static)
endif()

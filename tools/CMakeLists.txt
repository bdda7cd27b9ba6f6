find_package(nlohmann_json CONFIG REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)

# What the executables share.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(hone_tools_common STATIC ${common_sources})
hone_target(hone_tools_common)
target_link_libraries(hone_tools_common PUBLIC hone::hone Threads::Threads
                                        PRIVATE nlohmann_json::nlohmann_json SPIRV-Headers::SPIRV-Headers)

file(GLOB command_sources CONFIGURE_DEPENDS hone/*.cpp)
add_executable(hone_cli ${command_sources})
hone_target(hone_cli)
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone)
target_link_libraries(hone_cli PRIVATE hone_tools_common)
target_link_libraries(hone_cli PRIVATE hone_script hone_device hone_layer_location hone_layer_settings)
add_dependencies(hone_cli hone_layer)

add_subdirectory(report)
target_link_libraries(hone_cli PRIVATE hone_report)

add_executable(hone-glslc glslc/main.cpp)
hone_target(hone-glslc)
target_link_libraries(hone-glslc PRIVATE hone_tools_common)

add_executable(hone-opt opt/main.cpp opt/edits.cpp)
hone_target(hone-opt)
target_link_libraries(hone-opt PRIVATE hone_tools_common SPIRV-Headers::SPIRV-Headers)

add_executable(hone::cli ALIAS hone_cli)
add_executable(hone::glslc ALIAS hone-glslc)
add_executable(hone::opt ALIAS hone-opt)

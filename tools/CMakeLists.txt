find_package(nlohmann_json CONFIG REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)

# Flags and messages.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(hone_command_line STATIC ${cli_sources})
hone_target(hone_command_line)
target_link_libraries(hone_command_line PUBLIC hone::core)

# Jobs and their outputs.
file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(hone_driver STATIC ${driver_sources})
hone_target(hone_driver)
target_link_libraries(hone_driver PUBLIC hone_command_line hone::hone Threads::Threads PRIVATE hone_reflection)

file(GLOB command_sources CONFIGURE_DEPENDS hone/*.cpp)
add_executable(hone_cli ${command_sources})
hone_target(hone_cli)
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone)
target_link_libraries(hone_cli PRIVATE hone_driver nlohmann_json::nlohmann_json)
target_link_libraries(hone_cli PRIVATE hone_script hone_device hone_layer_location hone_layer_settings)
add_dependencies(hone_cli hone_layer)

add_subdirectory(report)
target_link_libraries(hone_cli PRIVATE hone_report)

add_executable(hone-glslc glslc/main.cpp)
hone_target(hone-glslc)
target_link_libraries(hone-glslc PRIVATE hone_driver)

add_executable(hone-opt opt/main.cpp opt/edits.cpp)
hone_target(hone-opt)
target_link_libraries(hone-opt PRIVATE hone_driver SPIRV-Headers::SPIRV-Headers)

add_executable(hone::cli ALIAS hone_cli)
add_executable(hone::glslc ALIAS hone-glslc)
add_executable(hone::opt ALIAS hone-opt)

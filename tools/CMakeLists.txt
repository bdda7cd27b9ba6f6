find_package(nlohmann_json CONFIG REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)

# A library that a program does not call is not loaded.
if(NOT WIN32)
  add_link_options(LINKER:--as-needed)
endif()

# What the programs start or load on demand. base/private_files.hpp finds it.
set(private_root ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hone)
function(hone_private_target target)
  hone_target(${target})
  set(folder $<1:${private_root}/${PROJECT_VERSION}>) # an expression, so that no generator adds a folder of its own
  set_target_properties(${target} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
  hone_elf_link_options(${target} LINKER:--exclude-libs,ALL)
endfunction()

function(hone_compiles_glsl program)
  hone_program(${program})
  add_dependencies(${program} hone-resident hone-glsl)
  set_property(TARGET ${program} APPEND PROPERTY BUILD_RPATH ${private_root})
endfunction()

add_subdirectory(resident)

# Flags and messages.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(hone_command_line STATIC ${cli_sources})
hone_target(hone_command_line)
target_link_libraries(hone_command_line PRIVATE hone_spirv_needs nlohmann_json::nlohmann_json)
target_link_libraries(hone_command_line PUBLIC hone::core)

# Jobs and their outputs.
file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(hone_driver STATIC ${driver_sources})
hone_target(hone_driver)
target_link_libraries(hone_driver PUBLIC hone_command_line hone::hone Threads::Threads PRIVATE hone_reflection)
target_link_libraries(hone_driver PUBLIC hone_resident_client)

add_subdirectory(glslang)
add_subdirectory(report)
add_subdirectory(shaderc)

set(lean_commands hone/main.cpp hone/compile_command.cpp hone/report_command.cpp)
add_executable(hone_cli ${lean_commands})
hone_target(hone_cli)
hone_compiles_glsl(hone_cli)
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone)
target_link_libraries(hone_cli PRIVATE hone_driver hone_glslang_flags hone_report)
add_dependencies(hone_cli hone-vulkan hone_layer)

file(GLOB device_commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} hone/*.cpp)
list(REMOVE_ITEM device_commands ${lean_commands})
add_library(hone-vulkan MODULE ${device_commands})
hone_private_target(hone-vulkan)
target_link_libraries(hone-vulkan PRIVATE hone_command_line nlohmann_json::nlohmann_json)
target_link_libraries(hone-vulkan PRIVATE hone_checker hone_machine_code hone_script hone_device hone_layer_location hone_layer_settings)
target_link_libraries(hone-vulkan PRIVATE $<$<PLATFORM_ID:Windows>:shlwapi>) # for base/wildcards.hpp

add_executable(hone-glslc glslc/main.cpp)
hone_target(hone-glslc)
hone_compiles_glsl(hone-glslc)
target_link_libraries(hone-glslc PRIVATE hone_driver hone_glslang_flags)

add_executable(hone-opt opt/main.cpp opt/edits.cpp)
hone_target(hone-opt)
hone_program(hone-opt)
target_link_libraries(hone-opt PRIVATE hone_driver SPIRV-Headers::SPIRV-Headers)

# Less to map and relocate at each start.
hone_elf_link_options(hone-opt LINKER:--gc-sections)
# Loading the C++ runtime takes a quarter of a small shader's time. A shared SPIRV-Tools would load it anyway.
if(TARGET SPIRV-Tools-static)
  hone_elf_link_options(hone-opt -static-libstdc++ -static-libgcc)
endif()

add_executable(hone::cli ALIAS hone_cli)
add_executable(hone::glslc ALIAS hone-glslc)
add_executable(hone::opt ALIAS hone-opt)

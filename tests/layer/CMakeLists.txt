find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)

add_library(hone_layer_application STATIC application.cpp)
target_link_libraries(hone_layer_application PUBLIC hone_device hone::hone)

add_executable(hone_layer_sample sample.cpp)
target_link_libraries(hone_layer_sample PRIVATE hone_layer_application)

# The tests link the probe, and so share its state with the copy that the loader opens.
add_library(hone_probe_layer SHARED probe_layer.cpp)
target_link_libraries(hone_probe_layer PUBLIC Vulkan::Headers SPIRV-Headers::SPIRV-Headers)
add_dependencies(hone_probe_layer hone_core) # for its generated opcodes
file(GENERATE OUTPUT manifests/probe.json CONTENT [[{
  "file_format_version": "1.2.0",
  "layer": {
    "name": "VK_LAYER_HONE_probe",
    "type": "GLOBAL",
    "library_path": "$<TARGET_FILE:hone_probe_layer>",
    "api_version": "1.4.0",
    "implementation_version": "1",
    "description": "Stands below Hone in its tests"
  }
}]])

add_library(hone_layer_fixture STATIC fixture.cpp)
target_link_libraries(hone_layer_fixture PUBLIC hone_layer_application hone_layer_settings hone_probe_layer GTest::gtest)
add_dependencies(hone_layer_fixture hone_layer)
# Older loaders order layers as they find them, whatever the application asks for.
cmake_path(GET Vulkan_INCLUDE_DIR PARENT_PATH vulkan_prefix)
string(JOIN ":" layer_path ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d
       ${vulkan_prefix}/share/vulkan/explicit_layer.d ${CMAKE_CURRENT_BINARY_DIR}/manifests)
target_compile_definitions(hone_layer_fixture PRIVATE HONE_TEST_LAYER_PATH="${layer_path}")

foreach(target hone_layer_application hone_layer_fixture hone_layer_sample hone_probe_layer)
  hone_target(${target} UNOPTIMIZED)
  target_link_libraries(${target} PRIVATE GTest::gtest) # the precompiled header needs its definitions
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
endforeach()

hone_add_test(
  layer_test
  SOURCES compute_test.cpp disk_cache_test.cpp graphics_test.cpp manners_test.cpp pipeline_flags_test.cpp
          recent_cache_test.cpp robustness_test.cpp settings_test.cpp stored_code_test.cpp
  LIBRARIES hone_layer_fixture hone_layer_cache)

# Apart, because it forks and so must never have opened a device.
hone_add_test(other_devices_test SOURCES other_devices_test.cpp LIBRARIES hone_layer_fixture hone_script)
target_compile_definitions(other_devices_test PRIVATE HONE_PROBE_MANIFESTS="${CMAKE_CURRENT_BINARY_DIR}/manifests")

hone_add_test(exec_test SOURCES exec_test.cpp LIBRARIES hone_layer_fixture)
add_dependencies(exec_test hone_cli hone_layer_sample)
target_compile_definitions(
  exec_test PRIVATE HONE_LAYER_SAMPLE="$<TARGET_FILE:hone_layer_sample>" HONE_CMAKE="${CMAKE_COMMAND}"
                    HONE_NM="${CMAKE_NM}" HONE_READELF="${CMAKE_READELF}")

hone_add_test(device_test SOURCES device_test.cpp LIBRARIES hone_device hone::hone)

# For tests/cli/test_machine_code.py.
find_package(Vulkan REQUIRED)
add_library(hone_statistics_layer MODULE statistics_layer.cpp)
hone_target(hone_statistics_layer UNOPTIMIZED)
set_target_properties(hone_statistics_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
target_link_libraries(hone_statistics_layer PRIVATE hone::core Vulkan::Headers GTest::gtest)
file(GENERATE OUTPUT manifests/statistics.json CONTENT [[{
  "file_format_version": "1.2.0",
  "layer": {
    "name": "VK_LAYER_HONE_statistics",
    "type": "GLOBAL",
    "library_path": "$<TARGET_FILE:hone_statistics_layer>",
    "api_version": "1.4.0",
    "implementation_version": "1",
    "description": "Makes up statistics for Hone's tests",
    "device_extensions": [{"name": "VK_KHR_pipeline_executable_properties", "spec_version": "1"}]
  }
}]])

# What `./dev cross` runs on each platform. It needs only the core, so it is there in every configuration.
add_executable(hone-outputs EXCLUDE_FROM_ALL tests/cross/outputs.cpp)
hone_target(hone-outputs)
set_target_properties(hone-outputs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(hone-outputs PRIVATE hone::core Threads::Threads)

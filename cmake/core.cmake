# The SPIR-V to SPIR-V core: one library that links nothing but the C++ runtime.

find_package(SPIRV-Headers CONFIG REQUIRED)

add_library(hone_core STATIC api/optimize.cpp)
add_library(hone::core ALIAS hone_core)
hone_target(hone_core)
target_compile_features(hone_core PUBLIC cxx_std_20)
target_compile_definitions(hone_core PRIVATE HONE_VERSION="${PROJECT_VERSION}")
target_include_directories(hone_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_link_libraries(hone_core PRIVATE $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)

find_package(nlohmann_json CONFIG REQUIRED)

add_library(hone_machine_code STATIC compile.cpp graphics_library.cpp measure.cpp)
hone_target(hone_machine_code)
target_link_libraries(hone_machine_code PRIVATE hone_device nlohmann_json::nlohmann_json)

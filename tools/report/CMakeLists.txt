file(READ page.html report_page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
configure_file(page.hpp.in ${HONE_GENERATED_DIR}/tools/report/page.hpp @ONLY)

add_library(hone_report STATIC comparison.cpp device_formats.cpp formats.cpp machine_code.cpp text.cpp)
hone_target(hone_report)
target_link_libraries(hone_report PRIVATE hone_command_line nlohmann_json::nlohmann_json)

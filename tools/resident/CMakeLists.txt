add_library(hone_resident_client STATIC budget.cpp client.cpp conversation.cpp tables.cpp)
hone_target(hone_resident_client)
target_link_libraries(hone_resident_client PUBLIC hone::core ${CMAKE_DL_LIBS})

add_executable(hone-resident main.cpp)
hone_private_target(hone-resident)
hone_program(hone-resident)
target_link_libraries(hone-resident PRIVATE hone_resident_client hone::hone)

add_library(hone-glsl MODULE plugin.cpp)
hone_private_target(hone-glsl)
target_link_libraries(hone-glsl PRIVATE hone::hone)

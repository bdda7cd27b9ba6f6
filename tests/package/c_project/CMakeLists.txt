cmake_minimum_required(VERSION 3.25)
project(c_sample LANGUAGES C)

find_package(hone REQUIRED)
add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE hone::hone)
add_executable(with_shared main.c)
target_link_libraries(with_shared PRIVATE hone::c)

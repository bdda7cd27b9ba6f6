cmake_minimum_required(VERSION 3.25)
project(sample LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

# With -DHONE_GIT_URL=... -DHONE_GIT_TAG=..., Hone is built from source. The tests use the installed package.
if(HONE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hone GIT_REPOSITORY ${HONE_GIT_URL} GIT_TAG ${HONE_GIT_TAG})
  FetchContent_MakeAvailable(hone)
else()
  find_package(hone 0.1 REQUIRED)
endif()

add_executable(sample main.cpp)
target_link_libraries(sample PRIVATE hone::hone)
hone_add_shaders(sample shaders/tinted.frag shaders/plain.frag DEFINES LEVEL=0.5 OPTIONS -Os -Werror)

add_executable(core_sample core.cpp)
target_link_libraries(core_sample PRIVATE hone::core)
target_compile_definitions(core_sample PRIVATE ASKED_STANDARD=201703L)

cmake_minimum_required(VERSION 3.25)
project(hone VERSION 0.1.0 DESCRIPTION "A Vulkan shader compiler" LANGUAGES C CXX)

option(HONE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HONE_WERROR "Treat compiler warnings in Hone's source as errors" OFF)
set(HONE_CORPUS "" CACHE PATH "Folder of public test shaders (modules.tsv, conformance/); optional")

include(cmake/targets.cmake)

include(cmake/core.cmake)
add_subdirectory(api)
add_subdirectory(runtime)
add_subdirectory(tools)

if(HONE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

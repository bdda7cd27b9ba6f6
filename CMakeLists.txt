cmake_minimum_required(VERSION 3.25)
project(hone VERSION 0.3.0 DESCRIPTION "A Vulkan shader compiler" LANGUAGES C CXX)

include(CMakeDependentOption)
option(HONE_CORE_ONLY "Build only hone::core, which needs neither glslang nor SPIRV-Tools" OFF)
cmake_dependent_option(HONE_BUILD_TOOLS "Build the programs and the Vulkan layer" ON "NOT HONE_CORE_ONLY" OFF)
cmake_dependent_option(HONE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL} HONE_BUILD_TOOLS OFF)
option(HONE_WERROR "Treat compiler warnings in Hone's source as errors" OFF)
set(HONE_CORPUS "" CACHE PATH "Folder of public test shaders (modules.tsv, conformance/); optional")

include(cmake/targets.cmake)
include(cmake/core.cmake)

if(NOT HONE_CORE_ONLY)
  add_subdirectory(api)
endif()

if(HONE_BUILD_TOOLS)
  # Inside another project, only what that project uses is built, and nothing is installed.
  if(NOT PROJECT_IS_TOP_LEVEL)
    set(on_demand EXCLUDE_FROM_ALL)
  endif()
  add_subdirectory(runtime ${on_demand})
  add_subdirectory(tools ${on_demand})
  include(cmake/hone-add-shaders.cmake)
endif()

if(HONE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packaging/install.cmake)
  include(cmake/packaging/packages.cmake)
endif()

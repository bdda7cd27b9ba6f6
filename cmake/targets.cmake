# Settings that every Hone target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(HONE_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# The x87 unit would round folded constants twice, and a 32-bit stat() fails on large disks.
include(CheckCXXSymbolExists)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
  check_cxx_symbol_exists(__i386__ "" HONE_IS_I386)
  if(HONE_IS_I386)
    add_compile_options(-msse2 -mfpmath=sse)
  endif()
endif()

# The Vulkan SDK is laid out as a prefix. Those that the user names come before it.
if(DEFINED ENV{VULKAN_SDK})
  file(TO_CMAKE_PATH "$ENV{VULKAN_SDK}" vulkan_sdk)
  list(APPEND CMAKE_PREFIX_PATH ${vulkan_sdk})
endif()

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Parsing the standard headers would take half of the build, so targets share them precompiled. GCC takes such a header
# only under the options that made it, -fPIC among them.
function(hone_precompile name)
  file(CONFIGURE OUTPUT ${HONE_GENERATED_DIR}/empty.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${HONE_GENERATED_DIR}/empty.cpp)
  hone_precompile_in(${name} ${ARGN})
endfunction()

function(hone_precompile_in name)
  foreach(header algorithm array chrono cmath filesystem functional map memory optional span string unordered_map variant
                 vector ${ARGN})
    target_precompile_headers(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>)
  endforeach()
endfunction()
hone_precompile(hone_headers)

# Includes are written from the project's root ("ir/module.hpp"), generated ones included.
# UNOPTIMIZED is for test code, which builds several times faster so. WITH_IR precompiles the pass API too.
function(hone_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${HONE_GENERATED_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -fPIC)
  if(UNOPTIMIZED IN_LIST ARGN)
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} REUSE_FROM hone_test_headers)
  elseif(WITH_IR IN_LIST ARGN)
    hone_precompile_in(${target} ir/pass.hpp)
  else()
    target_precompile_headers(${target} REUSE_FROM hone_headers)
  endif()
  if(HONE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

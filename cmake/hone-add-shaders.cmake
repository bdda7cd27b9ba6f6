# hone_add_shaders(<target> [SOURCES] <file>... [OUTPUT_DIRECTORY <folder>] [INCLUDE_DIRECTORIES <folder>...]
#                  [DEFINES <name>[=<value>]...] [OPTIONS <option of `hone compile`>...])
#
# Compiles each file before <target> is built, and again when it or a file that it includes changes. <target> is
# created if it does not exist. "shaders/a.frag" becomes "shaders/a.frag.spv" in OUTPUT_DIRECTORY, which is by default
# the current binary folder. The target's property HONE_SHADERS lists the outputs.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

function(hone_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT_DIRECTORY "SOURCES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  if(NOT sources)
    message(FATAL_ERROR "hone_add_shaders(${target}) names no shaders")
  endif()
  cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR "${arg_OUTPUT_DIRECTORY}" OUTPUT_VARIABLE output_root)

  set(options ${arg_DEFINES})
  list(TRANSFORM options PREPEND -D)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    list(APPEND options "-I${folder}")
  endforeach()

  set(outputs "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${source}" is_generated)
    if(name MATCHES "^\\.\\./" OR (is_generated AND NOT CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR))
      cmake_path(GET source FILENAME name)
    endif()
    string(REGEX REPLACE "\\.spv$" "" name "${name}")
    cmake_path(SET output NORMALIZE "${output_root}/${name}.spv")
    cmake_path(GET output PARENT_PATH folder)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND hone::cli compile ${options} ${arg_OPTIONS} "${source}" -o "${output}" -MD
      DEPENDS "${source}" hone::cli
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  # A target of their own lets the shaders belong to a target from another folder.
  string(SHA1 suffix "${outputs}")
  string(SUBSTRING ${suffix} 0 8 suffix)
  add_custom_target(${target}_shaders_${suffix} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_shaders_${suffix})
  set_property(TARGET ${target} APPEND PROPERTY HONE_SHADERS ${outputs})
endfunction()

cmake_policy(POP)

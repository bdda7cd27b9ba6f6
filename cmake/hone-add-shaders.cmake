# hone_add_shaders(<target> [SOURCES] <file>... [OUTPUT_DIRECTORY <folder>] [INCLUDE_DIRECTORIES <folder>...]
#                  [DEFINES <name>[=<value>]...] [OPTIONS <option of `hone compile`>...])
#
# Compiles each file before <target> is built, and again when it or a file that it includes changes. <target> is
# created if it does not exist. "shaders/a.frag" becomes "shaders/a.frag.spv" in OUTPUT_DIRECTORY, which is by default
# the current binary folder. The target's property HONE_SHADERS lists the outputs.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

# An old policy is the only way to ask for that, and the project that uses Hone should not be warned of it.
macro(hone_leave_depfiles_alone)
  if(COMMAND cmake_diagnostic)
    cmake_policy(SET CMP0218 NEW)
    cmake_diagnostic(PUSH)
    cmake_diagnostic(SET CMD_DEPRECATED IGNORE)
    cmake_policy(SET CMP0116 OLD)
    cmake_diagnostic(POP)
  else()
    set(CMAKE_WARN_DEPRECATED OFF)
    cmake_policy(SET CMP0116 OLD)
  endif()
endmacro()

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

  # A relative include folder would put relative paths in the dependency file.
  set(ninja_reads_depfiles FALSE)
  if(CMAKE_GENERATOR STREQUAL "Ninja" AND CMAKE_VERSION VERSION_LESS 5 AND NOT CMAKE_NINJA_OUTPUT_PATH_PREFIX
     AND NOT ";${options};${arg_OPTIONS}" MATCHES ";-I[^/]|;-M|\\$<")
    set(ninja_reads_depfiles TRUE)
  endif()

  set(outputs "")
  cmake_policy(PUSH)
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

    # Starting cmake takes longer than compiling a small shader, so the rule avoids that where it can. Ninja makes
    # folders itself, and reads the dependency file as it is if that spells each path as Ninja does.
    set(make_folder COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}")
    if(CMAKE_GENERATOR MATCHES Ninja)
      set(make_folder "")
    endif()
    set(depfile_target "")
    cmake_policy(SET CMP0116 NEW)
    cmake_path(RELATIVE_PATH output BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE ninja_output)
    if(ninja_reads_depfiles AND ninja_output MATCHES "^[A-Za-z0-9_][A-Za-z0-9_./+-]*$")
      set(depfile_target -MT "${ninja_output}")
      hone_leave_depfiles_alone()
    endif()
    add_custom_command(
      OUTPUT "${output}" ${make_folder}
      COMMAND hone::cli compile ${options} ${arg_OPTIONS} "${source}" -o "${output}" -MD ${depfile_target}
      DEPENDS "${source}" hone::cli
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()
  cmake_policy(POP)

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

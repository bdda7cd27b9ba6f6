# What building for Windows changes.

if(WIN32)
  set(HONE_PLATFORM windows)
  enable_language(RC)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
else()
  set(HONE_PLATFORM posix)
endif()

if(MINGW)
  # Unoptimized code has more sections than the plain object format holds.
  add_compile_options(-Wa,-mbig-obj)
  # No user has MinGW's own DLLs.
  add_link_options(-static)
endif()

# Options that only the linkers of ELF systems know.
function(hone_elf_link_options target)
  if(NOT WIN32)
    target_link_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# On Windows, gives a DLL the functions that its sources or headers mark with HONE_API.
function(hone_export_marked target)
  if(NOT WIN32)
    return()
  endif()
  set(definition "EXPORTS\n")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(REPLACE "#define HONE_API" "" text "${text}")
    string(REGEX MATCHALL "HONE_API [A-Za-z0-9_* \n]+\\(" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(REGEX MATCH "([A-Za-z0-9_]+)\\($" name "${declaration}")
      string(APPEND definition "  ${CMAKE_MATCH_1}\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${target}.def CONTENT "${definition}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()

# On Windows, gives a program UTF-8, binary streams, and the stack that base::enlarge_stacks() promises.
function(hone_program target)
  if(NOT WIN32)
    return()
  endif()
  set(folder ${PROJECT_SOURCE_DIR}/base/windows/program)
  target_sources(${target} PRIVATE ${folder}/streams.cpp)
  if(MSVC)
    target_sources(${target} PRIVATE ${folder}/program.manifest)
    target_link_options(${target} PRIVATE /STACK:0x4000000 setargv.obj)
  else()
    target_sources(${target} PRIVATE ${folder}/program.rc)
    target_link_options(${target} PRIVATE LINKER:--stack,0x4000000)
  endif()
endfunction()

# libshaderc's C ABI, in a folder that no program searches unless it is told to.

add_library(hone_shaderc_objects OBJECT callback_sources.cpp compiler.cpp settings.cpp)
hone_target(hone_shaderc_objects)
target_link_libraries(hone_shaderc_objects PUBLIC hone_command_line hone::hone)

# shaderc's own build names it libshaderc_shared.so.1; Debian and conda-forge rename it libshaderc.so.1.
foreach(name shaderc shaderc_shared)
  add_library(hone_${name} SHARED)
  target_link_libraries(hone_${name} PRIVATE hone_shaderc_objects)
  # It stays loaded, so that a program that opens it for each shader still builds glslang's tables once.
  hone_elf_link_options(hone_${name}
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--no-undefined,-z,nodelete,--gc-sections)
  set_target_properties(hone_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1 LINKER_LANGUAGE CXX
                        LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hone-shaderc>)
  if(WIN32)
    set(folder $<1:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hone-shaderc>)
    set_target_properties(hone_${name} PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
  endif()
endforeach()

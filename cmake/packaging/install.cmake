# What `cmake --install` ships, apart from the layer. The installed tree can move.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
set(bundle_folder ${CMAKE_INSTALL_LIBDIR}/hone)

function(hone_install target export_name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE OR (environment AND NOT type STREQUAL STATIC_LIBRARY))
    set(origin ${CMAKE_INSTALL_FULL_LIBDIR})
    if(type STREQUAL EXECUTABLE)
      set(origin ${CMAKE_INSTALL_FULL_BINDIR})
    endif()
    file(RELATIVE_PATH path ${origin} ${CMAKE_INSTALL_FULL_LIBDIR}/hone)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${path})
    if(environment)
      set(dependency_set RUNTIME_DEPENDENCY_SET bundle)
    endif()
  endif()
  install(TARGETS ${target} EXPORT hone-targets ${dependency_set} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

function(hone_install_pkgconfig name description)
  list(JOIN ARGN " " flags)
  file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/hone.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Libraries from a conda environment are copied into lib/hone, so that the installation stands alone.
function(hone_install_bundle)
  install(RUNTIME_DEPENDENCY_SET bundle DESTINATION ${bundle_folder} DIRECTORIES ${environment}
          PRE_EXCLUDE_REGEXES "^lib(c|m|dl|rt|pthread)\\.so" "^ld-linux" POST_EXCLUDE_REGEXES "^(/usr)?/lib")
endfunction()

# Users of the static library link glslang and SPIRV-Tools by these flags, and need no package of theirs.
function(hone_install_full_library)
  get_target_property(files hone HONE_DEPENDENCY_FILES)
  if(environment)
    list(APPEND files ${environment}/libstdc++.so.6)
    list(FILTER files EXCLUDE REGEX "/libSPIRV\\.so") # an empty stub in glslang 16
    list(TRANSFORM files REPLACE ".*/(.*\\.so(\\.[0-9]+)?).*" "<libdir>/hone/\\1")
    set(rpath -Wl,-rpath,<libdir>/hone)
  endif()
  if(WIN32) # which has no packages to bring them
    install(FILES ${files} DESTINATION ${bundle_folder})
    list(TRANSFORM files REPLACE ".*/" "<libdir>/hone/")
  endif()
  if(NOT MSVC)
    set(runtime stdc++ m pthread)
  endif()
  string(REPLACE <libdir> $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR} cmake_flags "${files};${rpath}")
  foreach(flag IN LISTS cmake_flags runtime)
    target_link_libraries(hone INTERFACE $<INSTALL_INTERFACE:${flag}>)
  endforeach()
  string(REPLACE <libdir> "\${libdir}" flags "${files};${rpath}")
  hone_install(hone hone)
  hone_install_pkgconfig(hone "the C and C++ API" -lhone -lhone_core ${flags} -lstdc++ -lm -lpthread)
  hone_install(hone_c c)
  hone_install_pkgconfig(hone-c "the C API, as a shared library" -lhone-c)
endfunction()

# What the programs start or load on demand. They find lib/hone by their run path.
function(hone_install_private_targets)
  if(environment)
    set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN/..)
    set(dependency_set RUNTIME_DEPENDENCY_SET bundle)
  endif()
  set(folder ${bundle_folder}/${PROJECT_VERSION})
  install(TARGETS ${ARGN} ${dependency_set} RUNTIME DESTINATION ${folder} LIBRARY DESTINATION ${folder})
endfunction()

# In a folder of its own, so that it never shadows the system's libshaderc.
function(hone_install_shaderc)
  if(environment)
    set_target_properties(hone_shaderc hone_shaderc_shared PROPERTIES INSTALL_RPATH $ORIGIN/../hone)
    set(dependency_set RUNTIME_DEPENDENCY_SET bundle)
  endif()
  install(TARGETS hone_shaderc hone_shaderc_shared ${dependency_set}
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone-shaderc)
endfunction()

function(hone_install_tools)
  hone_install_private_targets(hone-resident hone-glsl hone-vulkan)
  hone_install(hone_cli cli)
  hone_install(hone-glslc glslc)
  hone_install(hone-glslang glslang)
  hone_install(hone-opt opt)
  hone_install_shaderc()
  foreach(program hone hone-glslc hone-glslang hone-opt)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/completion.bash RENAME ${program}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endforeach()
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/completion.zsh RENAME _hone
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  if(CMAKE_CROSSCOMPILING)
    return() # the manual comes from running the programs
  endif()
  set(pages hone.1 hone-glslc.1 hone-glslang.1 hone-opt.1)
  list(TRANSFORM pages PREPEND ${PROJECT_BINARY_DIR}/)
  add_custom_command(
    OUTPUT ${pages}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/generate_manual.py ${PROJECT_BINARY_DIR}
            $<TARGET_FILE:hone_cli> $<TARGET_FILE:hone-glslc> $<TARGET_FILE:hone-glslang> $<TARGET_FILE:hone-opt>
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generate_manual.py hone_cli hone-glslc hone-glslang hone-opt
    COMMENT "Generating the manual pages")
  add_custom_target(hone_manual ALL DEPENDS ${pages})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

hone_install(hone_core core)
hone_install_pkgconfig(hone-core "the SPIR-V to SPIR-V core" -lhone_core)
if(TARGET hone)
  get_target_property(environment hone HONE_ENVIRONMENT_LIBRARIES)
  hone_install_full_library()
endif()
if(HONE_BUILD_TOOLS)
  hone_install_tools()
endif()
if(environment)
  hone_install_bundle()
endif()

install(DIRECTORY include/hone TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC)
install(EXPORT hone-targets NAMESPACE hone:: DESTINATION ${config_folder})
write_basic_package_version_file(hone-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/hone-config.cmake ${PROJECT_BINARY_DIR}/hone-config-version.cmake
              cmake/hone-add-shaders.cmake DESTINATION ${config_folder})

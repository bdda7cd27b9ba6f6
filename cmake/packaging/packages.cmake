# `cpack` in the build folder makes a .tar.gz and a .deb of what install.cmake ships, or for Windows a .zip.

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The Hone project" CACHE STRING "The maintainer named in packages")
set(CPACK_PACKAGE_VENDOR Hone)
set(CPACK_PACKAGE_DESCRIPTION "Compiles GLSL and SPIR-V to optimized SPIR-V, as a program, a library or a Vulkan layer.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
if(environment)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6) # everything else is in the package
else()
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig on installation
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "glslang-dev, spirv-tools") # for linking the static library
endif()

include(CPack)

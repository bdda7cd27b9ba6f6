# Debian's cross compiler for ${triple}, with the packages that `./dev cross` unpacks, if any, as its root.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triple}-gcc)
set(CMAKE_CXX_COMPILER ${triple}-g++)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HONE_CROSS_PREFIX)
if(HONE_CROSS_PREFIX)
  set(CMAKE_SYSROOT ${HONE_CROSS_PREFIX})
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
  endforeach()
endif()

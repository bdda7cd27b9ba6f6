# Clang with libc++, which `./dev cross` unpacks: installing it would remove the system's other versions.

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HONE_CROSS_PREFIX)
set(llvm ${HONE_CROSS_PREFIX}/usr/lib/llvm-19)
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem ${llvm}/include/c++/v1")
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-stdlib=libc++ -static-libstdc++ -L${llvm}/lib")
endforeach()

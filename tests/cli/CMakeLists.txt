# The programs, run as users run them.

find_program(HONE_GLSLC glslc)
find_program(HONE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR)
find_library(HONE_LIBSHADERC NAMES libshaderc.so.1 libshaderc_shared.so.1 NAMES_PER_DIR)
find_program(HONE_SPIRV_VAL spirv-val REQUIRED)
find_program(HONE_SPIRV_OPT spirv-opt)
find_program(HONE_SPIRV_AS spirv-as REQUIRED)
find_program(HONE_SPIRV_DIS spirv-dis REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)

set(environment HONE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} GLSLC=${HONE_GLSLC} SPIRV_OPT=${HONE_SPIRV_OPT}
                SPIRV_AS=${HONE_SPIRV_AS} SPIRV_DIS=${HONE_SPIRV_DIS} GLSLANG_VERSION=${glslang_VERSION}
                GLSLANG=${HONE_GLSLANG} LIBSHADERC=${HONE_LIBSHADERC} SPIRV_VAL=${HONE_SPIRV_VAL} CXX=${CMAKE_CXX_COMPILER})
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

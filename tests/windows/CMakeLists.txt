# What a Windows user expects. `./dev cross windows` runs these under Wine.
if(NOT WIN32)
  return()
endif()

add_executable(hone_layer_sample ../layer/application.cpp ../layer/sample.cpp)
target_link_libraries(hone_layer_sample PRIVATE hone_device hone::hone)
add_executable(hone_echo echo.cpp)
hone_program(hone_echo)
foreach(target hone_layer_sample hone_echo)
  hone_target(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()

# Like another's program, it has no manifest, and so not UTF-8 as its code page.
hone_add_test(system_test SOURCES system_test.cpp LIBRARIES hone::core)
add_dependencies(system_test hone_c)

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\n" emulator)
file(CONFIGURE OUTPUT emulator.txt CONTENT "${emulator}")
set(environment HONE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} GLSLANG_VERSION=0 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} OBJDUMP=${CMAKE_OBJDUMP} TOOLCHAIN=${CMAKE_TOOLCHAIN_FILE})
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE test_ windows_ name ${name})
  if(emulator)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  endif()
endforeach()

# The `sanitize` preset links the targets with libFuzzer. Other builds only keep them compiling.
foreach(name spirv script)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(hone-fuzz-${name} ${name}_fuzzer.cpp)
    target_link_options(hone-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(hone-fuzz-${name} OBJECT ${name}_fuzzer.cpp)
  endif()
  hone_target(hone-fuzz-${name})
endforeach()
target_link_libraries(hone-fuzz-spirv PRIVATE hone::core)
target_link_libraries(hone-fuzz-script PRIVATE hone_script)

hone_add_test(hostile_test SOURCES findings_test.cpp limits_test.cpp LIBRARIES hone::hone hone_command_line)

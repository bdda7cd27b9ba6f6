find_package(GTest REQUIRED)

# Whether the packages are Debian 12's, lavapipe among them. The headers tell their age.
find_package(Vulkan REQUIRED)
if(Vulkan_VERSION VERSION_LESS 1.4.341)
  set(has_old_packages TRUE)
endif()

hone_precompile(hone_test_headers gtest/gtest.h)
target_compile_options(hone_test_headers PRIVATE -O0)
target_link_libraries(hone_test_headers PRIVATE GTest::gtest)

# Hone's layer, the validation layer and drivers all keep caches, and none of a test's belongs in the user's folder.
file(CONFIGURE OUTPUT environment.cmake CONTENT [[set(ENV{XDG_CACHE_HOME} "@CMAKE_CURRENT_BINARY_DIR@/cache")]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

# One GoogleTest executable, run by CTest as one test.
function(hone_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  hone_target(${name} UNOPTIMIZED)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_definitions(${name} PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             HONE_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "HONE_CORPUS=${HONE_CORPUS}")
endfunction()

# A run in which everything is skipped shows nothing, so `passed` is a pattern for the count. With one, CTest ignores
# the exit status, and so a sanitizer must be told by its words.
function(hone_add_script_run name passed)
  add_test(NAME ${name} COMMAND hone_cli test -j1 ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "\n${passed} passed, 0 failed, [0-9]+ skipped\n"
                                          FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error:")
endfunction()

# Moves tests to SwiftShader, which has 32-bit types alone. They are listed as disabled until ./dev test has unpacked it.
file(GLOB swiftshader CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.env-swiftshader/*_icd.json)
function(hone_run_on_swiftshader)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT VK_DRIVER_FILES=${swiftshader} HONE_DEVICE=SwiftShader)
  if(NOT swiftshader)
    set_tests_properties(${ARGN} PROPERTIES DISABLED TRUE)
  endif()
endfunction()

set(HONE_TEST_SUITES ".*" CACHE STRING "Pattern for the folders of tests/ to build")
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites INCLUDE REGEX "/(${HONE_TEST_SUITES})/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

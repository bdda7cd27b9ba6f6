file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(passes_test SOURCES ${sources} LIBRARIES hone::hone hone_command_line hone_device SPIRV-Tools)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*)
# Debian 12's lavapipe 22 fails this script without Hone too.
if(has_old_packages)
  list(FILTER scripts EXCLUDE REGEX "/helper-store-is-not-forwarded\\.amber$")
endif()
foreach(level O Os)
  hone_add_script_run(passes_scripts_${level} "[4-9]" -${level} --verify-each ${scripts})
endforeach()

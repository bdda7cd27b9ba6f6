file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(passes_test SOURCES ${sources} LIBRARIES hone::hone hone_command_line hone_device SPIRV-Tools)

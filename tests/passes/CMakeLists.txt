file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(passes_test SOURCES ${sources} LIBRARIES hone::hone hone_tools_common hone_device SPIRV-Tools)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_test(narrow_test SOURCES ${sources} ../int64/support.cpp LIBRARIES hone_device hone::hone SPIRV-Tools)

hone_add_test(device_test SOURCES device_test.cpp LIBRARIES hone_device hone::hone)

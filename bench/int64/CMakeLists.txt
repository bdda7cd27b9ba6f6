hone_add_benchmark(int64 SOURCES main.cpp LIBRARIES hone_device hone::hone)

hone_add_benchmark(float64 SOURCES main.cpp LIBRARIES hone_device hone::hone)

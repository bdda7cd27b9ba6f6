hone_add_benchmark(narrow SOURCES main.cpp LIBRARIES hone_device hone::hone)

hone_add_test(api_test SOURCES api_test.cpp host_program_test.cpp float_environment_test.cpp reflection_test.cpp
              LIBRARIES hone::hone Threads::Threads)

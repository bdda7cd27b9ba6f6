find_package(nlohmann_json CONFIG REQUIRED)

hone_add_benchmark(machine-code SOURCES main.cpp LIBRARIES hone_bench_contestants hone_machine_code hone_report
                                                           nlohmann_json::nlohmann_json)

find_package(benchmark REQUIRED)

add_executable(engine-bench engine_bench.cpp)
target_link_libraries(engine-bench PRIVATE warpslot_core benchmark::benchmark_main)

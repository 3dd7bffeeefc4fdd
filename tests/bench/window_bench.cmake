find_package(benchmark REQUIRED)

add_executable(window-bench ${CMAKE_CURRENT_LIST_DIR}/window_bench.cpp)
target_link_libraries(window-bench PRIVATE warpslot_gui benchmark::benchmark Qt6::Test)
add_dependencies(window-bench warpslot)

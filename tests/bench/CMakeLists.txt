find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(tallyho-bench ${sources})
target_link_libraries(tallyho-bench PRIVATE
  tallyho_level tallyho_net tallyho_test_support benchmark::benchmark_main)

add_executable(tallyho-floor floor.cpp)
target_link_libraries(tallyho-floor PRIVATE tallyho_io PkgConfig::enet)

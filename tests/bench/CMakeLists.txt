find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(tallyho-bench ${sources})
target_link_libraries(tallyho-bench PRIVATE
  tallyho_level tallyho_net tallyho_server_bots tallyho_test_support benchmark::benchmark_main)

add_executable(tallyho-floor floor.cpp)
target_link_libraries(tallyho-floor PRIVATE tallyho_io PkgConfig::enet)

# The clients for measure_ioquake3.py. Building them needs nothing of ioquake3's.
file(GLOB ioquake3_sources CONFIGURE_DEPENDS ioquake3/*.cpp)
add_executable(tallyho-ioquake3-load ${ioquake3_sources})
target_link_libraries(tallyho-ioquake3-load PRIVATE tallyho_io)

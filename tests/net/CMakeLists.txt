tallyho_tests(net tallyho_netsim tallyho_bots tallyho_level tallyho_net tallyho_ops tallyho_web)
target_sources(net_tests PRIVATE ../game/allocations.cpp)
target_link_libraries(net_tests PRIVATE PkgConfig::bullet)

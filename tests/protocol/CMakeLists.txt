tallyho_tests(protocol tallyho_server_protocol tallyho_wire PkgConfig::zstd)

tallyho_tests(protocol tallyho_protocol tallyho_wire PkgConfig::zstd)

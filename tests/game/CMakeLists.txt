tallyho_tests(game tallyho_game PkgConfig::bullet)

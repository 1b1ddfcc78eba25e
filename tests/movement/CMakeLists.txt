tallyho_tests(movement tallyho_level)

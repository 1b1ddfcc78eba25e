tallyho_tests(shared)

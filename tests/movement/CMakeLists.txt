tallyho_tests(movement tallyho_input_script tallyho_level)

# The tutorial's test compiles a patched copy of shared/ for itself.
target_compile_definitions(movement_tests PRIVATE CXX_COMPILER="${CMAKE_CXX_COMPILER}")

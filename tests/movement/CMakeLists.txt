tallyho_tests(movement tallyho_input_script tallyho_level)

# The tutorial's test compiles a patched copy of shared/ for itself.
list(TRANSFORM bullet_LIBRARIES PREPEND -l OUTPUT_VARIABLE libraries)
list(JOIN libraries " " libraries)
list(JOIN bullet_CFLAGS " " includes)
target_compile_definitions(movement_tests PRIVATE
  CXX_COMPILER="${CMAKE_CXX_COMPILER}" LIBRARY_FLAGS="${includes} ${libraries} -lfmt")

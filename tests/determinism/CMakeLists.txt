add_subdirectory(trial)
add_subdirectory(golden)

# For the script `matrix`: the course, and the flags that govern our arithmetic.
add_executable(write-course EXCLUDE_FROM_ALL course/main.cpp)
target_link_libraries(write-course PRIVATE tallyho_trial tallyho_test_support)
set_target_properties(write-course PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
file(GENERATE OUTPUT flags.txt CONTENT
     "$<JOIN:$<FILTER:$<TARGET_PROPERTY:tallyho_sim,COMPILE_OPTIONS>,INCLUDE,^-f>,\n>\n")

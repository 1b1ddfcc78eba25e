# A client-only build has this too, so that the trial is compiled just as each SDK's library is.
tallyho_library(tallyho_trial PUBLIC tallyho_sim)
add_executable(run-trial EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(run-trial PRIVATE tallyho_trial)
set_target_properties(run-trial PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

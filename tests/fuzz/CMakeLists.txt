if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

add_executable(tallyho-fuzz fuzz.cpp)
target_link_libraries(tallyho-fuzz PRIVATE tallyho_level tallyho_net tallyho_store)
target_link_options(tallyho-fuzz PRIVATE -fsanitize=fuzzer)

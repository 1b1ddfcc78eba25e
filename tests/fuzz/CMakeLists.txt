if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

add_executable(tallyho-fuzz fuzz.cpp)
target_link_libraries(tallyho-fuzz PRIVATE
  tallyho_client tallyho_input_script tallyho_level tallyho_net tallyho_record tallyho_token
  tallyho_web)
target_link_options(tallyho-fuzz PRIVATE -fsanitize=fuzzer)

if(TALLYHO_SANITIZE)
  # Lets libFuzzer see which branches of the parsers an input takes.
  foreach(part util sim input_script protocol server_protocol token client level net record web
               websocket)
    target_compile_options(tallyho_${part} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

# tallyho_library(NAME [FOLDERS sub...] [PUBLIC target...] [PRIVATE target...])
# An internal library of every .cpp in the current folder, or in the FOLDERS named.
function(tallyho_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# tallyho_tests(NAME target...)
# One GoogleTest program of every .cpp under the current folder, labelled NAME for ctest -L.
function(tallyho_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE tallyho_test_support GTest::gmock_main ${ARGN})
  # Optimising the assertions would triple the time that they take to compile.
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES LABELS ${name})
endfunction()

# tallyho_embed(TARGET FILE FUNCTION)
# Defines `std::string_view FUNCTION()`, which returns the file's text.
function(tallyho_embed target file function)
  string(MAKE_C_IDENTIFIER ${function} stem)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${stem}.cpp)
  cmake_path(ABSOLUTE_PATH file)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dinput=${file} -Doutput=${source} -Dfunction=${function}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# Sources that the build writes, which the linter needs before it can read their users.
add_custom_target(generated)

# tallyho_copies_player_states(TARGET)
# GCC copies a struct of that size with `rep movs`, which is slow to start, and a step makes several.
function(tallyho_copies_player_states target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
  endif()
endfunction()

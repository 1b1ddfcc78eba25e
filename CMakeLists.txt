cmake_minimum_required(VERSION 3.25)
project(tallyho VERSION 0.1.0 DESCRIPTION "Authoritative dedicated game server" LANGUAGES CXX)

option(TALLYHO_CLIENT_ONLY "Build libtallyho alone, without exceptions" OFF)
set(TALLYHO_SOURCES "" CACHE PATH
    "For a client-only build: the folder that cmake/sdk fills with the libraries to compile in")
option(TALLYHO_TESTS "Build the tests and benchmarks" ON)
set(TALLYHO_SANITIZE "" CACHE STRING "address (with undefined behaviour), thread, or empty")
option(TALLYHO_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(shared)
add_subdirectory(protocol)
add_subdirectory(client-stub)
include(cmake/InstallLibrary.cmake)

if(TALLYHO_CLIENT_ONLY)
  add_subdirectory(tests/determinism/trial EXCLUDE_FROM_ALL)
  return()
endif()

add_subdirectory(server)
add_subdirectory(client-stub/tools)
include(cmake/Install.cmake)

if(TALLYHO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CMAKE_BUILD_TYPE MATCHES "^(Checked|Sanitize)$")
  # These are mostly other people's templates, which take far longer to optimise than to run.
  set(parts client_cli http io ops report runtime scenario server_cli store test_support token)
  if(TALLYHO_SANITIZE)
    list(APPEND parts map_svg playback record)
  endif()
  foreach(part IN LISTS parts)
    if(TARGET tallyho_${part})
      target_compile_options(tallyho_${part} PRIVATE -O0)
    endif()
  endforeach()
endif()

# All but the exported functions, so that tests can reach the parts.
tallyho_library(tallyho_c_api PUBLIC tallyho_client)

file(GLOB sources CONFIGURE_DEPENDS exports/*.cpp)
set(header ${CMAKE_CURRENT_SOURCE_DIR}/tallyho.h)

if(platform STREQUAL wasm)
  # A module with no main. Its host also needs memory in which to pass structs and text.
  add_executable(tallyho ${sources})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nTALLYHO_API [^(]*" functions "${text}")
  list(TRANSFORM functions REPLACE "^.* " "LINKER:--export=")
  target_link_options(tallyho PRIVATE
    -mexec-model=reactor ${functions} LINKER:--export=malloc,--export=free)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
else()
  add_library(tallyho SHARED ${sources})
endif()
target_link_libraries(tallyho PRIVATE tallyho_c_api)
target_compile_definitions(tallyho PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}" TALLYHO_BUILDING)
set_target_properties(tallyho PROPERTIES
  PUBLIC_HEADER ${header}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(WIN32)
  set_target_properties(tallyho PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
elseif(platform STREQUAL posix)
  set_target_properties(tallyho PROPERTIES VERSION 1.${PROJECT_VERSION} SOVERSION 1)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports/symbols.map)
  target_link_options(tallyho PRIVATE LINKER:--version-script=${exports},--as-needed,--gc-sections)
  set_target_properties(tallyho PROPERTIES LINK_DEPENDS ${exports})
endif()

add_subdirectory(crypto)

file(GLOB schemas CONFIGURE_DEPENDS schema/*.fbs)

# The enums are written while configuring, as shared/ needs them before anything is compiled.
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/schema/generate_enums.py)
execute_process(COMMAND ${PYTHON} ${generator} COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schemas} ${generator})

set(generated_folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
list(TRANSFORM schemas REPLACE "^.*/(.*)\\.fbs$" "${generated_folder}/\\1_generated.h"
     OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${headers}
  COMMAND ${FLATC} --cpp --scoped-enums --gen-mutable -o ${generated_folder} ${schemas}
  DEPENDS ${schemas})
add_custom_target(tallyho_schemas DEPENDS ${headers})
add_dependencies(generated tallyho_schemas)

add_library(tallyho_wire INTERFACE)
target_include_directories(tallyho_wire SYSTEM INTERFACE ${generated_folder})
add_dependencies(tallyho_wire tallyho_schemas)

if(platform STREQUAL wasm)
  set(transport transport/websocket transport/websocket/browser)
else()
  set(transport transport/enet)
  set(transport_library PkgConfig::enet)
endif()
tallyho_library(tallyho_protocol
  FOLDERS codec transport ${transport}
  PUBLIC tallyho_sim tallyho_crypto
  PRIVATE tallyho_wire ${transport_library} PkgConfig::zstd)

if(TALLYHO_CLIENT_ONLY)
  return()
endif()

add_subdirectory(token)
tallyho_library(tallyho_server_protocol
  FOLDERS codec/server transport/enet/server
  PUBLIC tallyho_protocol
  PRIVATE tallyho_wire PkgConfig::enet PkgConfig::zstd)
tallyho_library(tallyho_websocket
  FOLDERS transport/websocket transport/websocket/tcp
  PUBLIC tallyho_io tallyho_protocol
  PRIVATE ${WSLAY})

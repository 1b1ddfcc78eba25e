set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/recording_generated.h)
add_custom_command(
  OUTPUT ${header}
  COMMAND ${FLATC} --cpp --scoped-enums -I ${PROJECT_SOURCE_DIR}/protocol/schema -o generated
          ${CMAKE_CURRENT_SOURCE_DIR}/format/recording.fbs
  DEPENDS format/recording.fbs tallyho_schemas)
add_custom_target(tallyho_recording_schema DEPENDS ${header})
add_dependencies(generated tallyho_recording_schema)

tallyho_library(tallyho_record
  FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} format
  PUBLIC tallyho_game
  PRIVATE tallyho_io tallyho_server_protocol tallyho_wire PkgConfig::zstd Threads::Threads)
target_include_directories(tallyho_record SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_dependencies(tallyho_record tallyho_recording_schema)

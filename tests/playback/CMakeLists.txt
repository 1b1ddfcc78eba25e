tallyho_tests(playback tallyho_bots tallyho_protocol tallyho_runtime nlohmann_json::nlohmann_json)
target_sources(playback_tests PRIVATE ../record/recording_rig.cpp)
add_dependencies(playback_tests tallyho-server tallyho-client)

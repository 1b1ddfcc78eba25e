add_subdirectory(level)
add_subdirectory(game/animals)
add_subdirectory(game)
add_subdirectory(app)

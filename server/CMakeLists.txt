add_subdirectory(game/animals)
add_subdirectory(app)

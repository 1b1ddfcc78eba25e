add_subdirectory(app)

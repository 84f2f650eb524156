add_subdirectory(changes)
add_subdirectory(dimension)

add_subdirectory(device)
add_subdirectory(layer)
add_subdirectory(script)

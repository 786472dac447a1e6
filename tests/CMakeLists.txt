add_subdirectory(core)
add_subdirectory(bench)
add_subdirectory(docs)
add_subdirectory(install)

# The libraries, their headers, and what find_package() and pkg-config read.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/scope)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS scope scope_static EXPORT scope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/scope TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

install(EXPORT scope NAMESPACE scope:: FILE scopeConfig.cmake DESTINATION ${package_dir})
# Source written for an older minor version still compiles; the soname guards binaries.
write_basic_package_version_file(scopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scopeConfigVersion.cmake DESTINATION ${package_dir})

# Paths relative to scope.pc itself stay right under `--prefix` and in an unpacked archive.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${pc_dir} OUTPUT_VARIABLE pc_prefix)
set(pc_libdir "\${prefix}")
set(pc_includedir "\${prefix}")
cmake_path(APPEND pc_libdir ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/scope.pc.in scope.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scope.pc DESTINATION ${pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/" "/vendor/")
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_PACKAGE_NAME libscope)
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    include(CPack)
endif()

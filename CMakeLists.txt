cmake_minimum_required(VERSION 3.21)

file(STRINGS include/scope/scope.h version_line REGEX "^#define SCOPE_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(scope VERSION ${version} LANGUAGES C
    DESCRIPTION "Tells a runtime which operation is running, and keeps each one's state apart")

option(SCOPE_PHP "Build the PHP extension when php-config is found" ${PROJECT_IS_TOP_LEVEL})
option(SCOPE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(SCOPE_INSTALL "Generate the library's install rules" ${PROJECT_IS_TOP_LEVEL})
option(SCOPE_REQUIRE_ALL "Fail, instead of skipping, where a test or example lacks a tool" OFF)
option(SCOPE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_options(-Wall -Wextra $<$<BOOL:${SCOPE_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/Optional.cmake)

add_subdirectory(src)
if(SCOPE_TESTS)
    enable_testing()
    find_package(PkgConfig QUIET)
    include(cmake/Sanitizers.cmake)
    add_subdirectory(tests)
    add_subdirectory(examples/uv-host)
    add_subdirectory(examples/lua)
endif()
if(SCOPE_PHP)
    add_subdirectory(bindings/php)
endif()

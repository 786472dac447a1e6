cmake_minimum_required(VERSION 3.21)
project(scope VERSION 0.1.0 LANGUAGES C)

option(SCOPE_PHP "Build the PHP extension when php-config is found" ${PROJECT_IS_TOP_LEVEL})
option(SCOPE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(SCOPE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_options(-Wall -Wextra $<$<BOOL:${SCOPE_WERROR}>:-Werror>)
if(SCOPE_TESTS)
    enable_testing()
endif()

add_subdirectory(src)
if(SCOPE_PHP)
    add_subdirectory(bindings/php)
endif()

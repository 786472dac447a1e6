find_program(PHP_CONFIG php-config DOC "The php-config of the PHP to build the extension for")
if(NOT PHP_CONFIG)
    message(STATUS "No php-config found: building the core alone")
    return()
endif()

function(ask_php_config option variable)
    execute_process(COMMAND ${PHP_CONFIG} ${option} OUTPUT_VARIABLE answer
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_php_config(--include-dir PHP_INCLUDE_DIR)
ask_php_config(--php-binary PHP_BINARY)
ask_php_config(--version PHP_VERSION)
message(STATUS "Building scope.so for PHP ${PHP_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.c state/*.c request/*.c)
add_library(scope_php MODULE ${sources})
set_target_properties(scope_php PROPERTIES OUTPUT_NAME scope PREFIX "")
target_include_directories(scope_php PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(scope_php SYSTEM PRIVATE ${PHP_INCLUDE_DIR} ${PHP_INCLUDE_DIR}/main
    ${PHP_INCLUDE_DIR}/Zend ${PHP_INCLUDE_DIR}/TSRM ${PHP_INCLUDE_DIR}/ext/date/lib)
target_compile_definitions(scope_php PRIVATE _GNU_SOURCE ZEND_ENABLE_STATIC_TSRMLS_CACHE=1)
target_compile_options(scope_php PRIVATE -fno-plt -fno-strict-aliasing)

if(SCOPE_TESTS)
    add_subdirectory(tests)
endif()

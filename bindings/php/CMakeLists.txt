find_program(PHP_CONFIG php-config DOC "The php-config of the PHP to build the extension for")
if(NOT PHP_CONFIG AND NOT SCOPE_REQUIRE_ALL)
    message(STATUS "No php-config found: building the core alone")
endif()
scope_skip_unless(PHP_CONFIG "the PHP extension" "PHP's development files (php-dev)")

function(ask_php_config option variable)
    execute_process(COMMAND ${PHP_CONFIG} ${option} OUTPUT_VARIABLE answer
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_php_config(--configure-options PHP_CONFIGURE_OPTIONS)
ask_php_config(--extension-dir PHP_EXTENSION_DIR)
ask_php_config(--include-dir PHP_INCLUDE_DIR)
ask_php_config(--php-binary PHP_BINARY)
ask_php_config(--version PHP_VERSION)
message(STATUS "Building scope.so for PHP ${PHP_VERSION}")

# What any extension of this PHP is compiled with. Keep config.m4 in step.
add_library(php_extension INTERFACE)
target_include_directories(php_extension INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(php_extension SYSTEM INTERFACE ${PHP_INCLUDE_DIR} ${PHP_INCLUDE_DIR}/main
    ${PHP_INCLUDE_DIR}/Zend ${PHP_INCLUDE_DIR}/TSRM ${PHP_INCLUDE_DIR}/ext/date/lib)
target_compile_definitions(php_extension INTERFACE _GNU_SOURCE ZEND_ENABLE_STATIC_TSRMLS_CACHE=1)
target_compile_options(php_extension INTERFACE -fno-plt -fno-strict-aliasing)
if(PHP_CONFIGURE_OPTIONS MATCHES --enable-address-sanitizer)
    target_compile_options(php_extension INTERFACE -fsanitize=address -fno-omit-frame-pointer)
    target_link_options(php_extension INTERFACE -fsanitize=address)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c state/*.c request/*.c)
add_library(scope_php MODULE ${sources})
set_target_properties(scope_php PROPERTIES OUTPUT_NAME scope PREFIX "")
target_link_libraries(scope_php PRIVATE php_extension)

# These go to PHP's own folders, whatever the prefix, so only `--component php` installs them.
file(GLOB stubs CONFIGURE_DEPENDS *.stub.php request/*.stub.php)
set(component COMPONENT php EXCLUDE_FROM_ALL)
set(header_dir ${PHP_INCLUDE_DIR}/ext/scope)
install(TARGETS scope_php DESTINATION ${PHP_EXTENSION_DIR} ${component})
install(FILES php_scope.h DESTINATION ${header_dir} ${component})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/scope DESTINATION ${header_dir} ${component})
install(FILES ${stubs} DESTINATION ${header_dir}/stubs ${component})

if(SCOPE_TESTS)
    add_subdirectory(tests)
endif()

# Extensions that the tests load beside scope.so. They include its header by its installed name.
function(add_test_extension name headers)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${headers})
    target_link_libraries(${name} PRIVATE php_extension)
endfunction()

configure_file(../php_scope.h include/ext/scope/php_scope.h COPYONLY)
file(READ ../php_scope.h header)
string(REGEX REPLACE "(define PHP_SCOPE_API_VERSION) [0-9]+" "\\1 999" header "${header}")
file(CONFIGURE OUTPUT include-999/ext/scope/php_scope.h CONTENT "${header}" @ONLY)

set(example ${PROJECT_SOURCE_DIR}/examples/php-extension)
file(GLOB example_sources CONFIGURE_DEPENDS ${example}/*.c)
add_test_extension(scope_example include ${example_sources})
add_test_extension(probe include scope/api/probe.c)
add_test_extension(probe_999 include-999 scope/api/probe.c)
add_test_extension(other_engine include engine/other_engine.c)
add_test_extension(swoole_stand_in include state/swoole/stand_in.c)
add_test_extension(collector_clock include ../bench/server/collector_clock.c)
add_test_extension(cutter include serve/applications/cuts/cutter.c)
add_test_extension(threads include engine/threads/threads.c)
find_package(Threads REQUIRED)
target_link_libraries(threads PRIVATE Threads::Threads)

set(page ${PROJECT_SOURCE_DIR}/docs/extending/php-extensions.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```c\n([^`]*)```" sample "${text}")
file(CONFIGURE OUTPUT tenant.c CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_test_extension(tenant include ${CMAKE_CURRENT_BINARY_DIR}/tenant.c)
target_compile_options(tenant PRIVATE -UZEND_ENABLE_STATIC_TSRMLS_CACHE)

function(add_php_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS php TIMEOUT 1500)
endfunction()

set(build ${PHP_CONFIG} $<TARGET_FILE:scope_php>)
set(modes plain tracing-jit function-jit)
if(PHP_CONFIGURE_OPTIONS MATCHES --enable-address-sanitizer)
    list(APPEND modes debug-allocator)
endif()
foreach(mode IN LISTS modes)
    set(run ${CMAKE_CURRENT_SOURCE_DIR}/run ${build} ${mode})
    add_php_test(phpt-${mode} ${run})
    add_php_test(php-extension-${mode} ${run} -d extension=$<TARGET_FILE:scope_example>
        ${example}/tests)
    # run-tests.php writes its scratch files beside the tests.
    set_tests_properties(phpt-${mode} PROPERTIES RESOURCE_LOCK phpt)
    set_tests_properties(php-extension-${mode} PROPERTIES RESOURCE_LOCK php-extension)
endforeach()

add_php_test(php-doc-samples ${PHP_BINARY} -n ${CMAKE_CURRENT_SOURCE_DIR}/run-samples
    $<TARGET_FILE:scope_php> ${PROJECT_SOURCE_DIR})
add_php_test(php-install ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${build} ${CMAKE_COMMAND}
    ${PROJECT_BINARY_DIR} $<CONFIG>)

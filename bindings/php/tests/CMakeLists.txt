foreach(mode plain tracing-jit function-jit)
    add_test(NAME phpt-${mode}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PHP_CONFIG} $<TARGET_FILE:scope_php> ${mode})
    # run-tests.php writes its scratch files beside the tests.
    set_tests_properties(phpt-${mode} PROPERTIES LABELS php RESOURCE_LOCK phpt)
endforeach()

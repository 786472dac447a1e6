add_executable(consumer consumer/consumer.c)
target_link_libraries(consumer PRIVATE scope::scope)
add_test(NAME install.in-tree COMMAND consumer)
set_tests_properties(install.in-tree PROPERTIES LABELS install)

function(add_install_test way cc cxx)
    foreach(tool bash readelf nm ${cc} ${cxx} ${ARGN})
        find_program(SCOPE_TOOL_${tool} ${tool})
        mark_as_advanced(SCOPE_TOOL_${tool})
        scope_skip_unless(SCOPE_TOOL_${tool} "the test install.${way}.${cc}" ${tool})
    endforeach()
    add_test(NAME install.${way}.${cc}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_VERSION} ${way})
    set_tests_properties(install.${way}.${cc} PROPERTIES
        LABELS install TIMEOUT 300 ENVIRONMENT "CC=${cc};CXX=${cxx}")
endfunction()

add_install_test(installed gcc g++ pkg-config)
add_install_test(installed clang clang++ pkg-config)
add_install_test(one-file gcc g++)
add_install_test(one-file clang clang++)
add_install_test(packaged gcc g++ pkg-config)
add_install_test(fetched gcc g++ git)
add_install_test(bare gcc g++)

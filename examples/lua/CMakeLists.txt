scope_find_module(lua lua5.4 lua-5.4 lua>=5.4)
scope_skip_unless(lua_FOUND "examples/lua" "Lua 5.4 and pkg-config (liblua5.4-dev)")

function(add_script_test name variant script)
    add_test(NAME lua.${name}.${variant} COMMAND lua_host_${variant} ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(lua.${name}.${variant} PROPERTIES LABELS hosts TIMEOUT 120)
endfunction()

scope_variants(variants static asan)
foreach(variant IN LISTS variants)
    add_executable(lua_host_${variant} main.c scopes.c coroutines.c state.c)
    target_link_libraries(lua_host_${variant} PRIVATE scope_${variant} PkgConfig::lua)
    foreach(name rules errors garbage random exit)
        add_script_test(${name} ${variant} tests/${name}.lua)
    endforeach()
endforeach()
set_target_properties(lua_host_static PROPERTIES OUTPUT_NAME scope-lua)

add_script_test(demo static demo.lua)
set_tests_properties(lua.demo.static PROPERTIES
    PASS_REGULAR_EXPRESSION "^ada\ten\t1\nbo\tnb\t1\nada\ten\t2\nbo\tnb\t2\n$")

# scope_skip_unless(<variable> <part> <what it needs>)
# Ends the calling CMakeLists.txt unless <variable> is true. A macro, so that return() is the caller's.
macro(scope_skip_unless found part needs)
    if(NOT ${found})
        if(SCOPE_REQUIRE_ALL)
            message(FATAL_ERROR "Cannot build ${part}: install ${needs}")
        endif()
        message(STATUS "Skipping ${part}: install ${needs}")
        return()
    endif()
endmacro()

# Sets <name>_FOUND and makes the target PkgConfig::<name>; finds nothing without pkg-config.
macro(scope_find_module name)
    if(PKG_CONFIG_FOUND)
        pkg_search_module(${name} QUIET IMPORTED_TARGET ${ARGN})
    endif()
endmacro()

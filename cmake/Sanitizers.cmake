# Instrumented copies of the core. Whatever links one is instrumented too.
include(CheckCSourceCompiles)

function(scope_add_sanitized_core name sanitizers)
    set(flags -fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    set(CMAKE_REQUIRED_LINK_OPTIONS ${flags})
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("int main(void) { return 0; }" SCOPE_HAVE_${name})
    scope_skip_unless(SCOPE_HAVE_${name} "the ${name} tests" "the compiler's sanitizer runtimes")

    get_target_property(sources scope SOURCES)
    add_library(scope_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(scope_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(scope_${name} PUBLIC ${flags} -O1 -g)
    target_link_options(scope_${name} PUBLIC ${flags})
endfunction()

scope_add_sanitized_core(asan address,undefined)
scope_add_sanitized_core(tsan thread)

# scope_variants(<out> <variant>...): those of static, asan and tsan that this compiler can build.
function(scope_variants out)
    set(available "")
    foreach(variant IN LISTS ARGN)
        if(TARGET scope_${variant})
            list(APPEND available ${variant})
        endif()
    endforeach()
    set(${out} ${available} PARENT_SCOPE)
endfunction()

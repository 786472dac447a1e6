scope_find_module(libuv libuv)
scope_skip_unless(libuv_FOUND "examples/uv-host" "libuv and pkg-config (libuv1-dev)")
find_path(LLHTTP_SOURCE_DIR llhttp.c PATH_SUFFIXES share/llhttp)
scope_skip_unless(LLHTTP_SOURCE_DIR "examples/uv-host" "llhttp's C sources (node-llhttp)")
find_path(LLHTTP_INCLUDE_DIR llhttp.h HINTS ${LLHTTP_SOURCE_DIR}/../include/llhttp
    ${LLHTTP_SOURCE_DIR}/../include)
scope_skip_unless(LLHTTP_INCLUDE_DIR "examples/uv-host" "llhttp's header (node-llhttp)")

add_library(llhttp STATIC
    ${LLHTTP_SOURCE_DIR}/llhttp.c ${LLHTTP_SOURCE_DIR}/api.c ${LLHTTP_SOURCE_DIR}/http.c)
target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_INCLUDE_DIR})
target_compile_definitions(llhttp PUBLIC LLHTTP_STRICT_MODE=1)
target_compile_options(llhttp PRIVATE -w)
set_target_properties(llhttp PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

scope_variants(variants static asan)
foreach(variant IN LISTS variants)
    add_executable(uv_host_${variant} main.c context.c app.c server.c)
    target_link_libraries(uv_host_${variant} PRIVATE scope_${variant} PkgConfig::libuv llhttp)
    target_compile_definitions(uv_host_${variant} PRIVATE
        GREETING_FILE="${CMAKE_CURRENT_SOURCE_DIR}/greeting.txt")
endforeach()
set_target_properties(uv_host_static PROPERTIES OUTPUT_NAME uv-host)

add_subdirectory(tests)

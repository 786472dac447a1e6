file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(scope STATIC ${sources})
target_include_directories(scope PUBLIC ${PROJECT_SOURCE_DIR}/include)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/all\\.c$")

add_library(scope SHARED ${sources})
add_library(scope_static STATIC ${sources})
add_library(scope::scope ALIAS scope)
add_library(scope::static ALIAS scope_static)

foreach(library scope scope_static)
    target_include_directories(${library} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME scope POSITION_INDEPENDENT_CODE ON)
    # Lets the library's calls to its own API be direct, or inlined.
    target_compile_options(${library} PRIVATE
        $<$<AND:$<PLATFORM_ID:Linux>,$<C_COMPILER_ID:GNU,Clang>>:-fno-semantic-interposition>)
endforeach()

# Hosts compile the layouts in, so before 1.0 each minor release is a new ABI.
set_target_properties(scope PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# Before 2.34, glibc keeps <threads.h> in libpthread.
find_package(Threads REQUIRED)
target_link_libraries(scope PRIVATE Threads::Threads)
# A pool thread may end, and free the runtime that it was lent, after its host's dlclose().
target_link_options(scope PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
set_target_properties(scope_static PROPERTIES EXPORT_NAME static)

if(SCOPE_INSTALL)
    include(${PROJECT_SOURCE_DIR}/cmake/Install.cmake)
endif()

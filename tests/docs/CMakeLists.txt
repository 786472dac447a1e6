# Each `c` block of these pages is a whole program, and the next `text` block is what it prints.
set(pages model embedding c-api)

# Cuts the first block of `language` out of `text`, and leaves in `text` what follows it.
function(take_block language out)
    if(NOT text MATCHES "\n```${language}\n([^`]*)```(.*)")
        message(FATAL_ERROR "docs/${page}.md: a sample lacks its `${language}` block")
    endif()
    set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
    set(text "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

scope_variants(variants asan static)
list(GET variants 0 variant)

foreach(page IN LISTS pages)
    set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    set(number 0)
    while(text MATCHES "\n```c\n")
        math(EXPR number "${number} + 1")
        set(sample ${page}-${number})
        take_block(c code)
        take_block(text output)
        file(CONFIGURE OUTPUT ${sample}.c CONTENT "@code@" @ONLY)
        file(CONFIGURE OUTPUT ${sample}.txt CONTENT "@output@" @ONLY)
        add_executable(${sample} ${CMAKE_CURRENT_BINARY_DIR}/${sample}.c)
        target_link_libraries(${sample} PRIVATE scope_${variant})
        add_test(NAME docs.${sample} COMMAND sh -c
            "./${sample} >${sample}.out && diff ${sample}.txt ${sample}.out")
        set_tests_properties(docs.${sample} PROPERTIES LABELS docs)
    endwhile()
endforeach()

# Prints the core's figures as a Markdown table, and fails if the static library misses a target.
set(counted_iterations 50000)
set(timed_iterations 2500000)
set(missed "")

function(print line)
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${line}")
endfunction()

function(count_instructions out program operation)
    execute_process(
        COMMAND ${VALGRIND} --tool=callgrind --callgrind-out-file=callgrind.out
            --toggle-collect=measure_${operation} ${program} ${operation} ${counted_iterations}
            ${ARGN}
        OUTPUT_QUIET ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
    if(NOT log MATCHES "Collected : ([1-9][0-9]*)")
        message(FATAL_ERROR "callgrind counted nothing:\n${log}")
    endif()
    math(EXPR rounded "(${CMAKE_MATCH_1} + ${counted_iterations} / 2) / ${counted_iterations}")
    set(${out} ${rounded} PARENT_SCOPE)
endfunction()

function(time_operation out program operation)
    execute_process(COMMAND ${program} ${operation} ${timed_iterations} ${ARGN}
        OUTPUT_VARIABLE picoseconds OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    math(EXPR whole "(${picoseconds} + 50) / 1000")
    math(EXPR tenths "(${picoseconds} + 50) % 1000 / 100")
    set(${out} ${whole}.${tenths} PARENT_SCOPE)
endfunction()

# row(<title> <target or ""> <operation> [option...]) also sets `instructions`.
function(row title target)
    count_instructions(static ${STATIC} ${ARGN})
    count_instructions(shared ${SHARED} ${ARGN})
    time_operation(static_ns ${STATIC} ${ARGN})
    time_operation(shared_ns ${SHARED} ${ARGN})
    print("| ${title} | ${target} | ${static} | ${shared} | ${static_ns} | ${shared_ns} |")
    if(target AND static GREATER target)
        set(missed "${missed}\n  ${title}" PARENT_SCOPE)
    endif()
    set(instructions ${static} PARENT_SCOPE)
endfunction()

# An operation whose cost must not grow with slots, scopes or members.
function(flat_row title target operation)
    row("${title}" "${target}" ${operation})
    foreach(option local=1000 crowd=100000)
        count_instructions(large ${STATIC} ${operation} ${option})
        if(large GREATER instructions)
            string(APPEND missed "\n  ${title}: ${large} with ${option}")
        endif()
    endforeach()
    set(missed "${missed}" PARENT_SCOPE)
endfunction()

print("${BUILD}\n")
print("| Operation | Target | Static | Shared | Static, ns | Shared, ns |")
print("|---|--:|--:|--:|--:|--:|")
flat_row("enter and leave †" 25 enter)
flat_row("resume and suspend †" 30 resume)
flat_row("transfer there and back †" "" transfer)
flat_row("join and leave a scope †" "" join)
flat_row("read a local slot †" 10 read)
flat_row("create and destroy a scope †" 56 create)
flat_row("the same, with one value †" 200 value)
flat_row("the same, embedded and empty †" "" embed)
row("the same, empty and 1,000 at a time" "" batch)
row("enter and leave, 8 swapped slots" 400 enter swapped=8)
row("the same, 64 slots" 2600 enter swapped=64)
print("\n† Also counted with 1,000 local slots, and among 100,000 scopes and 200,000 members.")

if(missed)
    message(FATAL_ERROR "Missed:${missed}")
endif()
print("Every target holds, and no † row grows.")

/* An allocator that checks its user, and fails on request. */
#ifndef TESTS_HEAP_H
#define TESTS_HEAP_H

#include <scope/scope.h>

#include <setjmp.h>

typedef struct heap {
    size_t live;
    size_t bytes;
    size_t calls;
    size_t failing_call; /* the value of `calls` that fails; 0 for none */
    jmp_buf *escape;     /* if set, failing jumps here instead of returning NULL */
    union block *blocks;
} heap_t;

extern heap_t heap;
extern const scope_allocator_t heap_allocator;

/* Makes the nth allocation from now fail, counting from 1. */
void heap_fail(size_t nth);
/* Ends the request, and tells whether the failure happened. */
bool heap_has_failed(void);
/* Frees every block, as an arena would. */
void heap_reset(void);

#endif

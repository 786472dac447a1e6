#include "fixture.h"

#include <stdlib.h>
#include <string.h>

enum { GARBAGE = 0xa5 };

typedef union block {
    struct {
        union block *next;
        union block **referrer;
        size_t size;
    };
    max_align_t alignment;
} block_t;

heap_t heap;

static void *heap_allocate(size_t size, void *context)
{
    assert_ptr_equal(context, &heap);
    if (++heap.calls == heap.failing_call) {
        if (heap.escape) {
            longjmp(*heap.escape, 1);
        }
        return NULL;
    }
    block_t *block = malloc(sizeof(*block) + size);
    *block = (block_t){.next = heap.blocks, .referrer = &heap.blocks, .size = size};
    if (block->next) {
        block->next->referrer = &block->next;
    }
    heap.blocks = block;
    heap.live++;
    heap.bytes += size;
    return memset(block + 1, GARBAGE, size);
}

static void heap_release(void *memory, size_t size, void *context)
{
    block_t *block = (block_t *)memory - 1;
    assert_ptr_equal(context, &heap);
    assert_int_equal(size, block->size);
    *block->referrer = block->next;
    if (block->next) {
        block->next->referrer = block->referrer;
    }
    heap.live--;
    heap.bytes -= size;
    free(block);
}

const scope_allocator_t heap_allocator = {heap_allocate, heap_release, &heap};

void heap_fail(size_t nth)
{
    heap.failing_call = heap.calls + nth;
}

bool heap_has_failed(void)
{
    bool failed = heap.failing_call && heap.calls >= heap.failing_call;
    heap.failing_call = 0;
    return failed;
}

void heap_reset(void)
{
    for (block_t *block = heap.blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    heap = (heap_t){0};
}

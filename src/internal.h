/* What the core's files share. */
#ifndef SCOPE_INTERNAL_H
#define SCOPE_INTERNAL_H

#include <scope/scope.h>

typedef struct scope_cell scope_cell_t;
typedef struct scope_link scope_link_t;
typedef struct scope_place scope_place_t;

#if defined(__GNUC__)
#define SCOPE_NOINLINE __attribute__((noinline))
#else
#define SCOPE_NOINLINE
#endif

enum { SCOPE_CLAIM_BITS = 64 };

struct scope_registry {
    scope_allocator_t allocator;
    scope_slot_t *slots;
    uint32_t count;
    uint32_t capacity;
    bool sealed;
};

/* One runtime's view of one slot. */
typedef struct scope_slot_use {
    const scope_slot_t *slot;
    void *context;
    scope_key_t key;
    uint64_t claim_bit; /* 0 unless the slot is shared and moves at a switch */
    size_t offset;      /* of a swapped slot's state in each scope's block */
    /* What a scope without a cell shares; for a deferred local slot, the root's instance. */
    scope_cell_t *base;
    scope_cell_t *loaded; /* the instance in a deferred slot's globals */
    scope_cell_t *spare;  /* a dead instance, kept for the next */
} scope_slot_use_t;

/* All that a scope's birth, switches and death read of a swapped slot, packed. */
struct scope_move {
    void (*swap)(void *out, void *in, void *context);
    size_t offset;
    void *context;
    bool (*init)(void *state, void *context);
    void (*destroy)(void *state, void *context);
};

typedef struct scope_slot_list {
    scope_slot_use_t **uses; /* in order of registration */
    uint32_t count;
} scope_slot_list_t;

/* Slots sorted by what they need, so that no operation looks at one that it does not concern. */
typedef struct scope_tables {
    size_t size;
    size_t swapped_size;
    char *spare_swapped; /* a dead scope's block, kept for the next */
    scope_slot_list_t swapped;
    scope_slot_list_t shared_moving;
    scope_slot_list_t inherited;
    scope_slot_list_t finalized;
    uint32_t count;
    scope_slot_use_t uses[];
} scope_tables_t;

static inline void *scope_allocate(const scope_allocator_t *allocator, size_t size)
{
    return allocator->allocate(size, allocator->context);
}

static inline void scope_deallocate(const scope_allocator_t *allocator, void *block, size_t size)
{
    allocator->release(block, size, allocator->context);
}

static inline void scope_list_init(scope_link_t *head)
{
    head->next = head;
    head->previous = head;
}

static inline bool scope_list_is_empty(const scope_link_t *head)
{
    return head->next == head;
}

static inline bool scope_is_swapping(const scope_runtime_t *runtime)
{
    return runtime->mode == SCOPE_MODE_SWAPPING;
}

/* Takes a scope's runtime. The root has none while the runtime starts, and once it is closing. */
static inline scope_status_t scope_check_runtime(const scope_runtime_t *runtime)
{
    if (!runtime) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    return scope_is_swapping(runtime) ? SCOPE_ERROR_IN_SWAP : SCOPE_OK;
}

/* allocator.c */
scope_status_t scope_allocator_choose(const scope_allocator_t *given, scope_allocator_t *chosen);

/* tables.c */
scope_status_t scope_tables_build(scope_runtime_t *runtime, const scope_registry_t *registry,
                                  void *host);

/* move.c */
void scope_move_cell(scope_runtime_t *runtime, scope_cell_t *out, scope_cell_t *in);
void scope_load_cell(scope_runtime_t *runtime, scope_cell_t *cell);

/* storage.c: all of a scope's state at once */
scope_status_t scope_storage_build(scope_runtime_t *runtime, scope_t *scope);
void scope_storage_destroy(scope_runtime_t *runtime, scope_t *scope, uint32_t swapped_count);

/* scope.c */
void scope_prepare(scope_t *scope);
void scope_end(scope_t *scope);

/* stack.c */
bool scope_is_in_use(scope_t *scope);
bool scope_is_on_a_stack(const scope_member_t *member);

/* member.c */
void scope_forget_members(scope_t *scope);

#endif

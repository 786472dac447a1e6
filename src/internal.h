/* What the core's files share. */
#ifndef SCOPE_INTERNAL_H
#define SCOPE_INTERNAL_H

#include "../include/scope/ffi.h"
#include "../include/scope/threads.h"
#include "../include/scope/trace.h"

#include <stdatomic.h>

typedef struct scope_cell scope_cell_t;
typedef struct scope_result scope_result_t;
typedef struct scope_link scope_link_t;
typedef struct scope_place scope_place_t;
typedef struct scope_store scope_store_t;

#if defined(__GNUC__)
#define SCOPE_NOINLINE __attribute__((noinline))
#else
#define SCOPE_NOINLINE
#endif

struct scope_registry {
    scope_allocator_t allocator;
    atomic_size_t references; /* its maker's, and one for each runtime, snapshot and parcel */
    scope_slot_t *slots;
    uint32_t count;
    uint32_t capacity;
    bool sealed;
};

/* One runtime's view of one slot. */
typedef struct scope_slot_use {
    const scope_slot_t *slot;
    void *context;
    /* The slot's `swap`, if it has cells and they move at a switch. */
    void (*swap_cells)(void *out, void *in, void *context);
    /* What a scope without a cell shares; for a deferred local slot, the root's instance. */
    scope_cell_t *base;
    scope_cell_t *loaded; /* the instance in a deferred slot's globals */
    scope_cell_t *spare;  /* a dead instance, kept for the next */
    /* Of a swapped slot's state in each scope's block; otherwise of a cell behind its state. */
    size_t offset;
    scope_key_t key;
    scope_slot_kind_t kind;
    bool is_absent;  /* it stays behind, and this runtime is lent */
    bool fits_store; /* its state is small, and never outlives its scope */
    bool is_plain;   /* a new instance needs at most `init`, and replaces no cell */
    bool has_init;
    bool is_plain_local;
    bool ends_simply; /* a dead instance needs no callback, and no other thread holds it */
} scope_slot_use_t;

/* All that a scope's birth, switches and death read of a swapped slot, packed. */
struct scope_move {
    void (*swap)(void *out, void *in, void *context);
    size_t offset;
    void *context;
    bool (*init)(void *state, void *context);
    void (*destroy)(void *state, void *context);
    const scope_slot_use_t *use;
};

/* What a runtime derives from its registry, and keeps out of the public layout. */
typedef struct scope_tables {
    scope_registry_t *registry;
    size_t size;
    size_t swapped_size;
    char *spare_swapped;    /* a dead scope's block, kept for the next */
    scope_t *last_released; /* kept only to refuse another release, when memory is not reused */
    scope_observer_t *observers;
    int first_finalize_order;
    int last_finalize_order;
    bool is_lent;
} scope_tables_t;

static inline void *scope_allocate(const scope_allocator_t *allocator, size_t size)
{
    return allocator->allocate(size, allocator->context);
}

static inline void scope_deallocate(const scope_allocator_t *allocator, void *block, size_t size)
{
    allocator->release(block, size, allocator->context);
}

/* `alignment` is a power of two. */
static inline size_t scope_round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* The first offset from `offset` on that suits any type of `size` bytes. A type's alignment divides
 * its size, and none needs more than a page. */
static inline size_t scope_align_for(size_t offset, size_t size)
{
    enum { PAGE = 4096 };
    size_t bits = size | PAGE;
    return size ? scope_round_up(offset, bits & ~(bits - 1)) : offset;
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

/* NULL if `key` names no slot of the runtime. */
static inline scope_slot_use_t *scope_find_use(const scope_runtime_t *runtime, scope_key_t key)
{
    if (SCOPE_UNLIKELY(key - 1 >= runtime->slot_count)) {
        return NULL;
    }
    scope_slot_use_t *use = &runtime->uses[key - 1];
    return SCOPE_UNLIKELY(use->is_absent) ? NULL : use;
}

/* The frame, or the member's bottom, that a place is inside. */
static inline scope_frame_t *scope_frame_of(const scope_place_t *place)
{
    return (scope_frame_t *)place->outer;
}

/* allocator.c */
scope_status_t scope_allocator_choose(const scope_allocator_t *given, scope_allocator_t *chosen);

/* checker.c */
bool scope_checker_is_present(void);
void scope_checker_forbid(void *memory, size_t size);
void scope_checker_allow(void *memory, size_t size);

/* registry.c */
scope_registry_t *scope_registry_retain(scope_registry_t *registry);
/* Reads a structure that starts with its size into a zeroed `whole`. False if the size is wrong. */
bool scope_read_sized(void *whole, size_t whole_size, const void *given);

/* tables.c */
scope_status_t scope_tables_build(scope_runtime_t *runtime, scope_registry_t *registry, void *host,
                                  bool is_lent);

/* runtime.c */
scope_status_t scope_runtime_start(scope_runtime_t *runtime, scope_registry_t *registry,
                                   const scope_runtime_options_t *options, bool is_lent);

/* move.c */
/* Sets `mode` and `move`, after a change to what they depend on. */
void scope_choose_move(scope_runtime_t *runtime);
void scope_move_cell(scope_runtime_t *runtime, scope_cell_t *out, scope_cell_t *in);
void scope_load_cell(scope_runtime_t *runtime, scope_cell_t *cell);

/* scope.c */
void scope_prepare(scope_t *scope);
void scope_end(scope_t *scope);
/* The memory of a counted scope, prepared; or NULL. */
scope_t *scope_take_counted(scope_runtime_t *runtime);
void scope_recycle_counted(scope_runtime_t *runtime, scope_t *scope);
void scope_free_dead_scopes(scope_runtime_t *runtime);

/* snapshot.c */
scope_registry_t *scope_snapshot_registry(const scope_snapshot_t *snapshot);

/* stack.c */
bool scope_is_in_use(scope_t *scope);
/* Whether it is on the running stack, or on that of a suspended member of a listed scope. */
bool scope_is_entered_in(scope_runtime_t *runtime, const scope_t *scope);
bool scope_is_on_a_stack(const scope_member_t *member);
void scope_note_frames(scope_member_t *member, const scope_place_t *top);
/* Takes the frames that were noted off their scopes' counts. */
void scope_drop_noted_frames(scope_member_t *member);

/* member.c */
void scope_forget_members(scope_t *scope);

#endif

#include "store.h"

enum { STORE_GROWTH = 4 };

const scope_cell_t scope_no_cell = {.key = UINT64_MAX};
static const scope_cell_t cell_before_all = {.key = 0};
scope_cell_t *const scope_no_cells[SCOPE_FIRST_CAPACITY] = {
    SCOPE_NO_CELL, SCOPE_NO_CELL, SCOPE_NO_CELL, SCOPE_NO_CELL,
    SCOPE_NO_CELL, SCOPE_NO_CELL, SCOPE_NO_CELL, SCOPE_NO_CELL,
};

/* The cache, the list between its two ends, and `moving` with its end. */
static size_t arrays_size(const scope_runtime_t *runtime, size_t capacity)
{
    size_t moving = runtime->has_moving_cells ? capacity + 1 : 0;
    return (capacity + 1 + capacity + 1 + moving) * sizeof(void *);
}

/* Returns the start of the list. */
SCOPE_INLINE scope_cell_t **prepare_arrays(scope_cell_t **arrays, size_t capacity)
{
    scope_cache_clear(arrays, capacity);
    arrays[capacity] = (scope_cell_t *)&cell_before_all;
    arrays[capacity + 1] = SCOPE_NO_CELL;
    return &arrays[capacity + 1];
}

static void free_arrays(scope_runtime_t *runtime, scope_cell_t **cells, size_t capacity)
{
    if (capacity != SCOPE_FIRST_CAPACITY) {
        scope_deallocate(&runtime->allocator, cells - 1 - capacity, arrays_size(runtime, capacity));
    }
}

static size_t store_size(const scope_runtime_t *runtime)
{
    return scope_round_up(sizeof(scope_store_t) + arrays_size(runtime, SCOPE_FIRST_CAPACITY),
                          alignof(scope_t));
}

SCOPE_INLINE void start_list(const scope_runtime_t *runtime, scope_store_t *store)
{
    store->is_reusable = runtime->reuses_memory;
    store->next_small = store->small_cells + (runtime->reuses_memory ? 0 : SCOPE_SMALL_CELLS);
    store->cells = prepare_arrays(store->arrays, SCOPE_FIRST_CAPACITY);
    store->end = store->cells;
    store->limit = store->cells + SCOPE_FIRST_CAPACITY;
}

static scope_store_t *new_store(scope_runtime_t *runtime, bool is_room)
{
    size_t size = store_size(runtime) + (is_room ? sizeof(scope_t) : 0);
    scope_store_t *store = scope_allocate(&runtime->allocator, size);
    if (!store) {
        return NULL;
    }
    for (size_t i = 0; i < SCOPE_SMALL_CELLS; i++) {
        scope_cell_t *cell = &store->small_cells[i];
        cell->state = store->small_states[i];
        cell->owner = store;
        cell->holders = 1;
        cell->is_in_store = true;
    }
    store->holds = 1;
    store->is_room = is_room;
    start_list(runtime, store);
    return store;
}

void scope_store_shrink(scope_runtime_t *runtime, scope_store_t *store)
{
    free_arrays(runtime, store->cells, (size_t)(store->limit - store->cells));
    start_list(runtime, store);
}

void scope_store_free(scope_runtime_t *runtime, scope_store_t *store)
{
    free_arrays(runtime, store->cells, (size_t)(store->limit - store->cells));
    scope_deallocate(&runtime->allocator, store,
                     store_size(runtime) + (store->is_room ? sizeof(scope_t) : 0));
}

scope_t *scope_allocate_counted(scope_runtime_t *runtime)
{
    scope_store_t *room = NULL;
    scope_t *scope = NULL;
    if (!runtime->gives_room) {
        scope = scope_allocate(&runtime->allocator, sizeof(*scope));
    } else if ((room = new_store(runtime, true))) {
        scope = (scope_t *)((char *)room + store_size(runtime));
    }
    if (scope) {
        scope->room = room;
    }
    return scope;
}

void scope_deallocate_counted(scope_runtime_t *runtime, scope_t *scope)
{
    if (scope->room) {
        scope_store_let_go(runtime, scope->room);
    } else {
        scope_deallocate(&runtime->allocator, scope, sizeof(*scope));
    }
}

static bool grow_store(scope_runtime_t *runtime, scope_t *scope)
{
    scope_store_t *store = scope->store;
    scope_cell_t **old_cells = store->cells;
    size_t count = scope_cell_count(scope);
    size_t capacity = count * STORE_GROWTH;
    scope_cell_t **arrays = scope_allocate(&runtime->allocator, arrays_size(runtime, capacity));
    if (!arrays) {
        return false;
    }
    scope_cell_t **cells = prepare_arrays(arrays, capacity);
    memcpy(cells, old_cells, (count + 1) * sizeof(void *));
    store->end = NULL;
    SCOPE_SIGNAL_FENCE();
    store->cells = cells;
    SCOPE_SIGNAL_FENCE();
    store->end = cells + count;
    store->limit = cells + capacity;
    store->is_reusable = false;
    scope->cache = arrays;
    SCOPE_SIGNAL_FENCE();
    scope->cache_mask = (uint32_t)capacity - 1;
    if (runtime->has_moving_cells) {
        scope_store_list_moving(scope);
    }
    SCOPE_SIGNAL_FENCE();
    free_arrays(runtime, old_cells, count);
    return true;
}

bool scope_store_make_room(scope_runtime_t *runtime, scope_t *scope)
{
    if (scope->store) {
        return grow_store(runtime, scope);
    }
    runtime->gives_room |= runtime->reuses_memory && scope->references;
    scope_store_t *store = new_store(runtime, false);
    if (store) {
        scope_store_attach(scope, store);
    }
    return store;
}

void scope_store_list_moving(scope_t *scope)
{
    const scope_store_t *store = scope->store;
    scope_cell_t **moving = store->limit + 1;
    scope_cell_t **end = moving;
    for (scope_cell_t **entry = store->cells; *entry != SCOPE_NO_CELL; entry++) {
        if ((*entry)->use->swap_cells) {
            *end++ = *entry;
        }
    }
    *end = SCOPE_NO_CELL;
    scope->moving = end == moving ? SCOPE_NO_CELLS : moving;
}

void scope_store_replace(scope_t *scope, scope_cell_t **entry, scope_cell_t *cell)
{
    SCOPE_SIGNAL_FENCE();
    *entry = cell;
    *scope_cache_entry(scope, cell->use->key) = cell;
    SCOPE_SIGNAL_FENCE();
    if (cell->use->swap_cells) {
        scope_store_list_moving(scope);
    }
}

/* A scope's store: the list of its cells in order of key, a cache in front of that for reads, and
 * room for its first small instances. One block serves a typical scope, whatever is registered.
 *
 * A signal handler may search a store at any moment, so each change keeps the list in order, and
 * a cell is whole before it is listed or cached. */
#ifndef SCOPE_STORE_H
#define SCOPE_STORE_H

#include "internal.h"

#include <string.h>

enum { SCOPE_SMALL_STATE = 16, SCOPE_SMALL_CELLS = 4 };

struct scope_store {
    unsigned char small_states[SCOPE_SMALL_CELLS][SCOPE_SMALL_STATE]; /* first, to be aligned */
    scope_cell_t small_cells[SCOPE_SMALL_CELLS];
    scope_cell_t *next_small; /* the first that is not taken */
    scope_cell_t **cells;     /* after a cell whose key is 0 */
    scope_cell_t *
        *end; /* holds scope_no_cell; NULL while the list moves, or once the scope has ended */
    scope_cell_t **limit; /* `end` when the list is full */
    /* Its scope's, and one for each call that is waiting for a callback, which may end the scope.
     */
    uint32_t holds;
    bool is_reusable; /* as it is, for the next scope */
    bool is_room;     /* a counted scope follows it in its block */
    /* Until it grows: the cache, the list, and the scope's `moving` if the runtime needs that. */
    scope_cell_t *arrays[];
};

/* Ends each list and fills each vacant entry of a cache. Its key is greater than any other. */
extern const scope_cell_t scope_no_cell;
/* Serves as an empty list and as an empty cache. */
extern scope_cell_t *const scope_no_cells[SCOPE_FIRST_CAPACITY];
#define SCOPE_NO_CELL ((scope_cell_t *)&scope_no_cell)
#define SCOPE_NO_CELLS ((scope_cell_t **)scope_no_cells)

/* The memory of a counted scope, of which only `room` is set; or NULL. */
scope_t *scope_allocate_counted(scope_runtime_t *runtime);
void scope_deallocate_counted(scope_runtime_t *runtime, scope_t *scope);
/* With the scope that follows it, if any. */
void scope_store_free(scope_runtime_t *runtime, scope_store_t *store);
/* Empties a store that no scope uses, and takes it back to its first size. */
void scope_store_shrink(scope_runtime_t *runtime, scope_store_t *store);
/* Gives the scope a store with room for one more cell. False if there is no memory. */
bool scope_store_make_room(scope_runtime_t *runtime, scope_t *scope);
/* Makes the scope's `moving` agree with its cells again. */
void scope_store_list_moving(scope_t *scope);
void scope_store_replace(scope_t *scope, scope_cell_t **entry, scope_cell_t *cell);

static inline void scope_cache_clear(scope_cell_t **cache, size_t size)
{
#if defined(__GNUC__)
#pragma GCC unroll 8
#endif
    for (size_t i = 0; i < size; i++) {
        cache[i] = SCOPE_NO_CELL;
    }
}

static inline scope_cell_t **scope_cache_entry(const scope_t *scope, scope_key_t key)
{
    return &scope->cache[key & scope->cache_mask];
}

/* The scope's cells, up to SCOPE_NO_CELL. */
static inline scope_cell_t **scope_cells(const scope_t *scope)
{
    return scope->store ? scope->store->cells : SCOPE_NO_CELLS;
}

static inline size_t scope_cell_count(const scope_t *scope)
{
    return scope->store ? (size_t)(scope->store->end - scope->store->cells) : 0;
}

/* The entry that holds the cell of `key`, or else the next higher one. */
static inline scope_cell_t **scope_store_search(const scope_store_t *store, uint64_t key)
{
    enum { FEW = 8 };
    scope_cell_t **low = store->cells;
    for (scope_cell_t **high = store->end; high && high - low > FEW;) {
        scope_cell_t **middle = low + (high - low) / 2;
        if ((*middle)->key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list of cells is never NULL
    while ((*low)->key < key) {
        low++;
    }
    return low;
}

/* The cell that the scope has built, claimed or inherited, or NULL. It writes nothing. */
static inline scope_cell_t *scope_store_find(const scope_t *scope, scope_key_t key)
{
    scope_cell_t *cell = scope->store ? *scope_store_search(scope->store, key) : SCOPE_NO_CELL;
    return cell->key == key ? cell : NULL;
}

SCOPE_INLINE void scope_store_attach(scope_t *scope, scope_store_t *store)
{
    SCOPE_SIGNAL_FENCE();
    scope->store = store;
    SCOPE_SIGNAL_FENCE();
    scope->cache = store->arrays;
}

/* The scope's store if it has room for one more cell, or an empty one; otherwise NULL. */
SCOPE_INLINE scope_store_t *scope_store_at_hand(scope_runtime_t *runtime, scope_t *scope)
{
    scope_store_t *store = scope->store;
    if (store) {
        return SCOPE_UNLIKELY(store->end == store->limit) ? NULL : store;
    }
    store = scope->room;
    if (!store) {
        store = runtime->spare_store;
        runtime->spare_store = NULL;
    }
    if (store) {
        scope_store_attach(scope, store);
    }
    return store;
}

/* The same, or NULL if there is no memory. */
SCOPE_INLINE scope_store_t *scope_store_reserve(scope_runtime_t *runtime, scope_t *scope)
{
    scope_store_t *store = scope_store_at_hand(runtime, scope);
    return SCOPE_UNLIKELY(!store) && scope_store_make_room(runtime, scope) ? scope->store : store;
}

/* Puts the cell before `entry`. There must be room. If the cell moves at a switch, call
 * scope_store_list_moving() afterwards. */
SCOPE_INLINE void scope_store_insert(scope_t *scope, scope_store_t *store, scope_cell_t **entry,
                                     scope_cell_t *cell)
{
    scope_cell_t **cached = scope_cache_entry(scope, (scope_key_t)cell->key);
    scope_cell_t **last = store->end;
    last[1] = SCOPE_NO_CELL;
    store->end = last + 1;
    for (; last != entry; last--) {
        SCOPE_SIGNAL_FENCE();
        last[0] = last[-1];
    }
    SCOPE_SIGNAL_FENCE();
    *entry = cell;
    *cached = cell;
}

/* If the cell moved at a switch, call scope_store_list_moving() afterwards. */
SCOPE_INLINE void scope_store_remove(scope_t *scope, scope_cell_t **entry)
{
    scope_store_t *store = scope->store;
    *scope_cache_entry(scope, (scope_key_t)(*entry)->key) = SCOPE_NO_CELL;
    do {
        entry[0] = entry[1];
        SCOPE_SIGNAL_FENCE();
    } while (*entry++ != SCOPE_NO_CELL);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a scope that has a cell has a store
    store->end--;
}

static inline bool scope_store_has_ended(const scope_store_t *store)
{
    return !store->end;
}

/* Empties the store of a scope that has ended. False if it cannot serve the next. */
SCOPE_INLINE bool scope_store_reset(scope_store_t *store)
{
    if (SCOPE_UNLIKELY(store->holds > 1 || !store->is_reusable)) {
        return false;
    }
    store->end = store->cells;
    *store->end = SCOPE_NO_CELL;
    store->next_small = store->small_cells;
    return true;
}

/* By its last hold, the store's scope has ended and its cells are released. */
SCOPE_INLINE void scope_store_let_go(scope_runtime_t *runtime, scope_store_t *store)
{
    if (store->holds > 1) {
        store->holds--;
    } else if (!runtime->spare_store && !store->is_room && scope_store_reset(store)) {
        runtime->spare_store = store;
    } else {
        scope_store_free(runtime, store);
    }
}

#endif

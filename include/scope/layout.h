/* Private layouts, here so that hosts can embed the types and inline the hot calls. */
#ifndef SCOPE_LAYOUT_H
#define SCOPE_LAYOUT_H

enum {
    SCOPE_FIRST_CAPACITY = 8, /* the cells that a scope can list and cache before it grows */
    SCOPE_NOTED_FRAMES = 4,
    SCOPE_RELEASED = -1 /* in place of a count of references */
};

/* A node or the head of a circular list. */
struct scope_link {
    struct scope_link *next;
    struct scope_link *previous;
};

/* A place on a scope stack: the current scope, and the place that leaving goes back to. */
struct scope_place {
    scope_t *scope;
    struct scope_place *outer; /* always the `before` of a frame */
};

struct scope_frame {
    struct scope_place before;
    scope_t *entered;
};

struct scope_member {
    struct scope_link link;
    scope_t *scope;
    struct scope_place parked; /* its scope is NULL unless the member is suspended */
    struct scope_frame bottom; /* enters nothing; `before` is empty unless it was resumed */
    /* What its innermost frames had entered when the library last read its suspended stack, up to
     * a NULL. With these it can drop the frames when their memory is already gone. */
    scope_t *noted[SCOPE_NOTED_FRAMES];
};

struct scope_bookmark {
    struct scope_place place;
    scope_member_t *running;
};

/* Stands for one instance of slot state. */
struct scope_cell {
    uint64_t key; /* wider than a key, so that a vacant entry can match none */
    void *state;
    struct scope_slot_use *use;
    struct scope_store *owner; /* that of the scope that built it; NULL once that lets go */
    uint32_t holders;
    bool is_in_store;
};

struct scope_identity {
    struct scope_link link;
    struct scope_link members;
    scope_runtime_t *runtime;
    char *swapped;              /* the state of all swapped slots, in one block */
    struct scope_store *store;  /* its cells; NULL until it has any */
    struct scope_store *room;   /* a store at the start of its own block, or NULL */
    struct scope_cell **cache;  /* the cell that it last saw at each value of key & cache_mask */
    struct scope_cell **moving; /* those of its cells that move at a switch, by key */
    ptrdiff_t references;       /* 0 unless the library counts it */
    alignas(8) uint64_t id;     /* 0 until it is asked for */
    uint32_t cache_mask;
    /* An upper bound on the frames that entered it: those lost to a longjmp stay counted. */
    uint32_t entries;
};

/* What a switch has to do. The signs let one comparison tell all three apart. */
enum scope_mode {
    SCOPE_MODE_SWAPPING = -1, /* refuse: a callback that may only read is running */
    SCOPE_MODE_STILL = 0,     /* nothing */
    SCOPE_MODE_MOVING = 1     /* call `move` */
};

struct scope_runtime {
    struct scope_cell *shared_cache[SCOPE_FIRST_CAPACITY]; /* of the scopes with no store */
    struct scope_place place;
    scope_member_t *running; /* the target of the last transfer */
    signed char mode;        /* a scope_mode */
    bool has_inherited_slots;
    bool has_moving_cells;
    bool has_finalizers;
    bool reuses_memory;
    bool gives_room; /* a counted scope has needed a store, so new ones come with theirs */
    uint32_t slot_count;
    struct scope_slot_use *uses; /* by key, from 1 */
    void (*move)(scope_t *from, scope_t *to, scope_runtime_t *runtime);
    const struct scope_move *moves;     /* one for each swapped slot, then one with no callback */
    const struct scope_move *moves_end; /* that last one */
    struct scope_tables *tables;
    scope_t *spare; /* the last counted scope to die, kept for the next; NULL once closed */
    struct scope_store *spare_store;
    struct scope_cell **vacant_cache; /* for dead scopes: it answers nothing */
    struct scope_link scopes;
    scope_allocator_t allocator;
    scope_member_t main;
    scope_t root;
};

#endif

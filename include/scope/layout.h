/* Private layouts, here so that hosts can embed the types and inline the hot calls. */
#ifndef SCOPE_LAYOUT_H
#define SCOPE_LAYOUT_H

/* A node or the head of a circular list. */
struct scope_link {
    struct scope_link *next;
    struct scope_link *previous;
};

/* A place on a scope stack: the current scope, and the place that leaving goes back to. */
struct scope_place {
    scope_t *scope;
    struct scope_place *outer;
};

struct scope_frame {
    struct scope_place before;
    scope_t *entered;
};

struct scope_member {
    struct scope_link link;
    scope_t *scope;
    struct scope_place parked;  /* its scope is NULL unless the member is suspended */
    struct scope_place resumer; /* the bottom of its stack; empty unless it was resumed */
};

struct scope_bookmark {
    struct scope_place place;
    scope_member_t *running;
};

/* Precedes each instance of slot state that is allocated by itself. */
struct scope_cell {
    uint64_t key;
    uint64_t holders;
    scope_t *owner; /* NULL once only heirs hold it */
    struct scope_slot_use *use;
};

struct scope_identity {
    struct scope_link link;
    struct scope_link members;
    scope_runtime_t *runtime;
    char *swapped; /* the state of all swapped slots, in one block */
    /* The state in its cells. Indexed by key & table_mask, and grown until no two keys collide. */
    void **table;
    void *first_entry; /* the table while it has one entry; NULL until it has any */
    uint64_t claims;   /* bit i % 64: it has a cell for the runtime's i-th shared moving slot */
    size_t references; /* 0 unless the library counts it */
    uint32_t table_mask;
    /* An upper bound on the frames that entered it: those lost to a longjmp stay counted. */
    uint32_t entries;
};

/* What a switch has to do. The signs let one comparison tell all three apart. */
enum scope_mode {
    SCOPE_MODE_SWAPPING = -1, /* refuse: a swap callback is running */
    SCOPE_MODE_STILL = 0,     /* nothing: no slot moves at a switch */
    SCOPE_MODE_MOVING = 1
};

struct scope_runtime {
    struct scope_place place;
    scope_member_t *running; /* the target of the last transfer */
    signed char mode;        /* a scope_mode */
    bool has_inherited_slots;
    const struct scope_move *moves;     /* one for each swapped slot, then one with no callback */
    const struct scope_move *moves_end; /* that last one */
    struct scope_tables *tables;
    scope_t *spare; /* a dead and empty counted scope, kept for the next; NULL once closed */
    struct scope_link scopes;
    scope_allocator_t allocator;
    scope_member_t main;
    scope_t root;
};

#endif

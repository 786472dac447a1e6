/* Keeps the kinds of request state, and each request's structs. Nothing here comes from the
 * engine's heap: a switch must not meet the memory limit. */
#include "request_state.h"

#include "watch.h"

typedef struct member {
    struct member *next;
    char *live;
    size_t offset;
    size_t size;
} member;

/* A kind, with this thread's globals. */
typedef struct added_kind {
    struct added_kind *previous;
    const php_scope_request_state *kind;
    member *members;
} added_kind;

typedef struct php_scope_held_state {
    struct php_scope_held_state *next;
    const added_kind *added;
    bool is_claimed;
    bool is_parked;
    _Alignas(max_align_t) char state[];
} held_state;

typedef struct kind_list {
    const php_scope_request_state **items;
    uint32_t count;
} kind_list;

enum { BEGINS_EARLY, BEGINS, ENDS, ACTS_BETWEEN, LIST_COUNT };

static PHP_SCOPE_PER_THREAD struct {
    added_kind *last;
    kind_list that[LIST_COUNT]; /* the few that have each hook, in order */
    held_state *of_server;      /* the core does not destroy the root's slot, which is current */
} kinds;
#define kinds PHP_SCOPE_THREAD_COPY(kinds)

/* ---- Adding kinds ---- */

static void append(kind_list *list, const php_scope_request_state *kind)
{
    list->items = (const php_scope_request_state **)safe_perealloc(
        (void *)list->items, list->count + 1, sizeof(void *), 0, true);
    list->items[list->count++] = kind;
}

void php_scope_add_request_state(const php_scope_request_state *kind)
{
    added_kind *added = pemalloc(sizeof(*added), true);
    *added = (added_kind){.previous = kinds.last, .kind = kind};
    kinds.last = added;
    if (kind->begin) {
        append(&kinds.that[kind->begins_before_input ? BEGINS_EARLY : BEGINS], kind);
    }
    if (kind->end) {
        append(&kinds.that[ENDS], kind);
    }
    if (kind->between) {
        append(&kinds.that[ACTS_BETWEEN], kind);
    }
}

void php_scope_move_bytes(size_t offset, void *live, size_t size)
{
    ZEND_ASSERT(offset + size <= kinds.last->kind->size);
    member *added = pemalloc(sizeof(*added), true);
    *added = (member){kinds.last->members, live, offset, size};
    kinds.last->members = added;
}

void php_scope_watch(const void *live, size_t size)
{
    php_scope_add_watch(live, size, kinds.last);
}

void php_scope_watch_persistent_count(const uint32_t *idle)
{
    php_scope_add_persistent_watch(idle, kinds.last);
}

static void forget_kinds(void)
{
    for (added_kind *added = NULL; (added = kinds.last);) {
        for (member *field = NULL; (field = added->members);) {
            added->members = field->next;
            pefree(field, true);
        }
        kinds.last = added->previous;
        pefree(added, true);
    }
    for (held_state *held = NULL; (held = kinds.of_server);) {
        kinds.of_server = held->next;
        pefree(held, true);
    }
    for (int i = 0; i < LIST_COUNT; i++) {
        pefree((void *)kinds.that[i].items, true);
    }
    memset(&kinds, 0, sizeof(kinds));
}

const php_scope_feature php_scope_request_state_feature = {.first_use = php_scope_reset_watches,
                                                           .post_deactivate = forget_kinds};

/* ---- Moving ---- */

static zend_always_inline void swap_bytes(char *first, char *second, size_t size)
{
    char kept[sizeof(uint64_t)];
    memcpy(kept, first, size);
    memcpy(first, second, size);
    memcpy(second, kept, size);
}

static void swap_members(held_state *held)
{
    for (const member *field = held->added->members; field; field = field->next) {
        char *live = field->live;
        char *own = held->state + field->offset;
        size_t done = 0;
        for (; done + sizeof(uint64_t) <= field->size; done += sizeof(uint64_t)) {
            swap_bytes(live + done, own + done, sizeof(uint64_t));
        }
        if (done + sizeof(uint32_t) <= field->size) {
            swap_bytes(live + done, own + done, sizeof(uint32_t));
            done += sizeof(uint32_t);
        }
        for (; done < field->size; done++) {
            swap_bytes(live + done, own + done, 1);
        }
    }
}

static void park(held_state *held)
{
    swap_members(held);
    held->is_parked = true;
    if (held->added->kind->park) {
        held->added->kind->park(held->state);
    }
}

static void unpark(held_state *held)
{
    swap_members(held);
    held->is_parked = false;
    if (held->added->kind->unpark) {
        held->added->kind->unpark(held->state);
    }
}

static bool moves(const added_kind *added)
{
    return added->members || added->kind->park || added->kind->unpark;
}

static held_state *find(const php_scope_request *request, const php_scope_request_state *kind)
{
    held_state *held = request->states.first;
    while (held && held->added->kind != kind) {
        held = held->next;
    }
    return held;
}

static held_state *hold(php_scope_request *request, const added_kind *added)
{
    held_state *held = pemalloc(sizeof(*held) + added->kind->size, true);
    *held = (held_state){.next = request->states.first, .added = added};
    kinds.of_server = request->self ? kinds.of_server : held;
    return request->states.first = held;
}

static void park_watched(const void *owner, void *argument)
{
    const added_kind *added = owner;
    php_scope_request *out = argument;
    if (!added->kind->size) {
        added->kind->park(NULL);
        return;
    }
    held_state *held = find(out, added->kind);
    held = held ? held : hold(out, added);
    memset(held->state, 0, added->kind->size);
    park(held);
    out->states.must_move = true;
}

void php_scope_park_states(php_scope_request *out, bool is_any_watched_in_use)
{
    for (held_state *held = out->states.first; held; held = held->next) {
        if (held->is_claimed) {
            park(held);
        }
    }
    if (is_any_watched_in_use) {
        php_scope_find_watches_in_use(park_watched, out);
    }
}

void php_scope_unpark_states(php_scope_request *in)
{
    bool must_move = false;
    for (held_state *held = in->states.first; held; held = held->next) {
        if (held->is_parked) {
            unpark(held);
        }
        must_move |= held->is_claimed && moves(held->added);
    }
    in->states.must_move = must_move;
}

/* ---- Claims ---- */

/* `held` is a bitwise copy, for the current request. */
static void start_copy(php_scope_request *request, held_state *held, const void *origin)
{
    if (held->added->kind->copy) {
        held->added->kind->copy(held->state, origin);
    }
    unpark(held);
    request->states.must_move |= held->is_claimed && moves(held->added);
}

static held_state *claim(php_scope_request *request, const php_scope_request_state *kind)
{
    const added_kind *added = kinds.last;
    while (added->kind != kind) {
        added = added->previous;
    }
    held_state *held = hold(request, added);
    held->is_claimed = true;
    memset(held->state, 0, kind->size);
    for (const member *field = added->members; field; field = field->next) {
        memcpy(held->state + field->offset, field->live, field->size);
    }
    start_copy(request, held, NULL);
    return held;
}

void *php_scope_claim_state(const php_scope_request_state *kind)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return NULL;
    }
    held_state *held = find(request, kind);
    return (held ? held : claim(request, kind))->state;
}

void *php_scope_claimed_state(const php_scope_request *request, const php_scope_request_state *kind)
{
    held_state *held = request ? find(request, kind) : NULL;
    return held && held->is_claimed ? held->state : NULL;
}

static void destroy(held_state *held)
{
    if ((held->is_parked || held->is_claimed) && held->added->kind->destroy) {
        held->added->kind->destroy(held->state);
    }
    pefree(held, true);
}

void php_scope_drop_state(const php_scope_request_state *kind)
{
    php_scope_request *request = php_scope_current_request;
    held_state *held = request ? find(request, kind) : NULL;
    if (!held || !held->is_claimed) {
        return;
    }
    held_state **link = &request->states.first;
    while (*link != held) {
        link = &(*link)->next;
    }
    *link = held->next;
    park(held);
    destroy(held);
}

/* ---- A request's life ---- */

static bool is_inherited(const held_state *theirs)
{
    const php_scope_request_state *kind = theirs->added->kind;
    return theirs->is_claimed ? !kind->is_not_inherited : theirs->is_parked && kind->copy;
}

static void begin(php_scope_request *request, const kind_list *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i]->begin(request);
    }
}

void php_scope_inherit_states(php_scope_request *request)
{
    for (const held_state *theirs = request->origin->states.first; theirs; theirs = theirs->next) {
        if (is_inherited(theirs) && !find(request, theirs->added->kind)) {
            held_state *held = hold(request, theirs->added);
            held->is_claimed = theirs->is_claimed;
            memcpy(held->state, theirs->state, theirs->added->kind->size);
            start_copy(request, held, theirs->state);
        }
    }
    begin(request, &kinds.that[BEGINS_EARLY]);
}

void php_scope_begin_states(php_scope_request *request)
{
    begin(request, &kinds.that[BEGINS]);
}

static const php_scope_request_state *find_claim_to_end(const php_scope_request *request)
{
    const held_state *held = request->states.first;
    while (held && !(held->is_claimed && held->added->kind->ends_with_request)) {
        held = held->next;
    }
    return held ? held->added->kind : NULL;
}

void php_scope_end_states(php_scope_request *request)
{
    /* From the start each time: a destructor can claim and drop. */
    for (const php_scope_request_state *kind = NULL; (kind = find_claim_to_end(request));) {
        php_scope_drop_state(kind);
    }
    const kind_list *list = &kinds.that[ENDS];
    while (request->states.ended < list->count) {
        list->items[list->count - ++request->states.ended]->end(request);
    }
}

void php_scope_between_requests(void)
{
    for (uint32_t i = 0; i < kinds.that[ACTS_BETWEEN].count; i++) {
        kinds.that[ACTS_BETWEEN].items[i]->between();
    }
}

void php_scope_visit_states(php_scope_request *request, scope_visitor_t *visitor)
{
    for (held_state *held = request->states.first; held; held = held->next) {
        if ((held->is_parked || held->is_claimed) && held->added->kind->visit) {
            held->added->kind->visit(held->state, visitor);
        }
    }
}

void php_scope_destroy_states(php_scope_request *request)
{
    for (held_state *held = NULL; (held = request->states.first);) {
        request->states.first = held->next;
        destroy(held);
    }
}

/* ---- Common hooks ---- */

void php_scope_copy_zval_state(void *state, const void *origin)
{
    (void)origin;
    Z_TRY_ADDREF_P((zval *)state);
}

void php_scope_visit_zval_state(void *state, scope_visitor_t *visitor)
{
    visitor->value(visitor, state);
}

void php_scope_destroy_zval_state(void *state)
{
    zval_ptr_dtor(state);
}

void php_scope_destroy_string_state(void *state)
{
    php_scope_release_string(state);
}

/* The request state of other extensions, which they register through php_scope.h. Together they
 * are one kind, which every request claims. */
#include "../../scope/api.h"
#include "../request_state.h"

#include "php_main.h"

typedef struct registered {
    php_scope_request_callbacks hooks;
    size_t offset;
} registered;

typedef struct all_states {
    uint32_t begun; /* how many */
    _Alignas(max_align_t) char bytes[];
} all_states;

static registered *others;
static uint32_t other_count;
static php_scope_request_state kind;

static void call_hook(all_states *all, uint32_t index, size_t hook)
{
    const registered *other = &others[index];
    void (*function)(void *) = *(void (*const *)(void *))((const char *)&other->hooks + hook);
    if (function) {
        function(all->bytes + other->offset);
    }
}

static void call_reversed(all_states *all, size_t hook)
{
    for (uint32_t i = all->begun; i-- > 0;) {
        call_hook(all, i, hook);
    }
}

static void begin(php_scope_request *request)
{
    (void)request;
    all_states *all = php_scope_claim_state(&kind);
    while (all->begun < other_count) {
        call_hook(all, all->begun++, offsetof(php_scope_request_callbacks, begin));
    }
}

static void end(php_scope_request *request)
{
    all_states *all = php_scope_claimed_state(request, &kind);
    if (all) {
        call_reversed(all, offsetof(php_scope_request_callbacks, end));
    }
}

static void park(void *state)
{
    call_reversed(state, offsetof(php_scope_request_callbacks, park));
}

static void unpark(void *state)
{
    all_states *all = state;
    for (uint32_t i = 0; i < all->begun; i++) {
        call_hook(all, i, offsetof(php_scope_request_callbacks, unpark));
    }
}

static void visit(void *state, scope_visitor_t *visitor)
{
    all_states *all = state;
    for (uint32_t i = 0; i < all->begun; i++) {
        if (others[i].hooks.visit) {
            others[i].hooks.visit(all->bytes + others[i].offset, visitor);
        }
    }
}

static void destroy(void *state)
{
    call_reversed(state, offsetof(php_scope_request_callbacks, destroy));
}

static scope_status_t register_state(const php_scope_request_callbacks *hooks, scope_key_t *key)
{
    if (php_get_module_initialized()) {
        return SCOPE_ERROR_SEALED;
    }
    if (!hooks || !key || hooks->struct_size < sizeof(*hooks) || hooks->size > UINT32_MAX) {
        return SCOPE_ERROR_INVALID;
    }
    others = safe_perealloc(others, other_count + 1, sizeof(*others), 0, true);
    others[other_count] = (registered){*hooks, kind.size - sizeof(all_states)};
    *key = ++other_count;
    kind.size += ZEND_MM_ALIGNED_SIZE_EX(hooks->size, _Alignof(max_align_t));
    if (hooks->park || hooks->unpark) {
        kind.park = park;
        kind.unpark = unpark;
    }
    return SCOPE_OK;
}

static void *find_state(scope_key_t key)
{
    all_states *all = php_scope_claimed_state(php_scope_current_request, &kind);
    return all && key && key <= all->begun ? all->bytes + others[key - 1].offset : NULL;
}

static bool fill_table(void)
{
    kind = (php_scope_request_state){
        .size = sizeof(all_states),
        .begin = begin,
        .end = end,
        .visit = visit,
        .destroy = destroy,
        .is_not_inherited = true,
    };
    php_scope.register_request_state = register_state;
    php_scope.request_state = find_state;
    return true;
}

static void add_state(void)
{
    if (other_count) {
        php_scope_add_request_state(&kind);
    }
}

static void forget_others(void)
{
    pefree(others, true);
    others = NULL;
    other_count = 0;
}

const php_scope_feature php_scope_ext_others_feature = {
    .startup = fill_table,
    .first_use = add_state,
    .shutdown = forget_others,
};

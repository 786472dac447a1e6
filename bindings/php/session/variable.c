/* $_SESSION, which most scopes leave unset. Its entry in the symbol table points to a zval of ours,
 * as those of compiled variables do, so that a switch never adds or deletes the entry. */
#include "internal.h"

#include "../engine/memory.h"

#ifdef PHP_SCOPE_HAS_SESSION

static scope_key_t key;

static PHP_SCOPE_PER_THREAD struct {
    zval value;
    zval deleted; /* to release: a switch cannot run destructors */
    php_scope_session_link link;
    bool is_returned;
} variable;
#define variable PHP_SCOPE_THREAD_COPY(variable)

static zend_string *interned_name(void)
{
    const zend_auto_global *global =
        zend_hash_str_find_ptr(CG(auto_globals), ZEND_STRL("_SESSION"));
    return global->name;
}

static zval *find_entry(void)
{
    return zend_hash_str_find(&EG(symbol_table), ZEND_STRL("_SESSION"));
}

/* The table may have grown. Shutdown, or `static $_SESSION` in global code, may take the entry. */
static zend_always_inline bool is_linked(void)
{
    return EG(symbol_table).arData == variable.link.data &&
           Z_TYPE_P(variable.link.entry) == IS_INDIRECT &&
           Z_INDIRECT_P(variable.link.entry) == &variable.value;
}

static void link_entry(void)
{
    zval *entry = find_entry();
    /* Shutdown deletes entries that hold an object, and releases it only if it is unclean. */
    if ((!entry || Z_TYPE_P(entry) != IS_INDIRECT) && Z_TYPE(variable.value) == IS_OBJECT &&
        (EG(flags) & EG_FLAGS_IN_SHUTDOWN) && !CG(unclean_shutdown)) {
        variable.deleted = variable.value;
    }
    if (!entry) {
        ZVAL_UNDEF(&variable.value);
        entry = zend_hash_add_empty_element(&EG(symbol_table), interned_name());
    } else if (Z_TYPE_P(entry) != IS_INDIRECT) {
        ZVAL_COPY_VALUE(&variable.value, entry);
    } else if (Z_INDIRECT_P(entry) != &variable.value) {
        ZVAL_COPY_VALUE(&variable.value, Z_INDIRECT_P(entry));
        ZVAL_UNDEF(Z_INDIRECT_P(entry));
    }
    ZVAL_INDIRECT(entry, &variable.value);
    variable.link.entry = entry;
    variable.link.data = EG(symbol_table).arData;
}

/* Leaves the value to the symbol table, to free with the rest. */
static void unlink_entry(void)
{
    if (Z_ISUNDEF(variable.value)) {
        zend_hash_str_del(&EG(symbol_table), ZEND_STRL("_SESSION"));
    } else {
        ZVAL_COPY_VALUE(find_entry(), &variable.value);
    }
    ZVAL_UNDEF(&variable.value);
    variable.link.data = NULL;
}

static zend_never_inline void swap_unlinked(zval *out, const zval *in)
{
    /* Late in shutdown there is no symbol table. */
    if (EG(active)) {
        link_entry();
    }
    *out = variable.value;
    variable.value = *in;
    if (EG(active) && variable.is_returned) {
        unlink_entry();
    }
}

static void swap_variable(void *out, void *in, void *context)
{
    (void)context;
    if (UNEXPECTED(!is_linked())) {
        swap_unlinked(out, in);
        return;
    }
    *(zval *)out = variable.value;
    variable.value = *(zval *)in;
}

static void visit_variable(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    visitor->value(visitor, state);
}

static void destroy_variable(void *state, void *context)
{
    (void)context;
    if (Z_REFCOUNTED_P((zval *)state)) {
        zval_ptr_dtor(state);
    }
}

bool php_scope_session_register_variable(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "session variable",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(zval),
        .swap = swap_variable,
        .visit = visit_variable,
        .destroy = destroy_variable,
    };
    return php_scope_add_slot(&slot, &key);
}

void php_scope_session_link_variable(void)
{
    ZVAL_UNDEF(&variable.value);
    ZVAL_UNDEF(&variable.deleted);
    variable.is_returned = false;
    link_entry();
}

void php_scope_session_return_variable(void)
{
    link_entry();
    unlink_entry();
    variable.is_returned = true;
    zval_ptr_dtor(&variable.deleted);
}

void php_scope_session_leave_table(php_scope_session_link *out)
{
    if (UNEXPECTED(!is_linked()) && key) {
        link_entry();
    }
    *out = variable.link;
}

/* The new table has no value of its own. */
static zend_never_inline void link_new_table(void)
{
    zval *entry = find_entry();
    if (!entry) {
        entry = php_scope_add_global(interned_name(), &EG(uninitialized_zval));
    }
    ZVAL_INDIRECT(entry, &variable.value);
    variable.link = (php_scope_session_link){entry, EG(symbol_table).arData};
}

void php_scope_session_enter_table(const php_scope_session_link *in)
{
    variable.link = *in;
    if (UNEXPECTED(!is_linked()) && key) {
        link_new_table();
    }
}

bool php_scope_session_variable_is_unset(void)
{
    return is_linked() && Z_ISUNDEF(variable.value);
}

zval *php_scope_session_variable_of(scope_t *scope)
{
    return scope_peek(scope, key);
}

#else

void php_scope_session_leave_table(php_scope_session_link *out)
{
    (void)out;
}

void php_scope_session_enter_table(const php_scope_session_link *in)
{
    (void)in;
}

bool php_scope_session_variable_is_unset(void)
{
    return false;
}

#endif

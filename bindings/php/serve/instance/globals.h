/* Ordinary global variables. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_GLOBALS_H
#define PHP_SCOPE_SERVE_INSTANCE_GLOBALS_H

#include "../../session/session.h"
#include "../../state/superglobals.h"
#include "copy.h"

#pragma GCC visibility push(hidden)

/* One owner's symbol table. While `is_live`, that is EG(symbol_table), and the rest is stale. */
typedef struct php_scope_symbols {
    HashTable parked;
    php_scope_superglobal_places places;
    php_scope_session_link session;
    uint32_t env_index;
    bool is_live;
} php_scope_symbols;

static zend_always_inline HashTable *php_scope_table_of(php_scope_symbols *symbols)
{
    return symbols->is_live ? &EG(symbol_table) : &symbols->parked;
}

/* The value of an entry of a symbol table. NULL if it is unset, or a superglobal. */
zval *php_scope_ordinary_global(zend_string *name, zval *entry);
void php_scope_swap_symbols(php_scope_symbols *out, php_scope_symbols *in);
void php_scope_init_symbols(php_scope_symbols *symbols);
void php_scope_copy_symbols(php_scope_symbols *to, php_scope_symbols *from,
                            php_scope_copier *copier);
/* Unsets the live owner's, the last one first. */
void php_scope_unset_globals(void);
/* For an owner that is not live. It leaves an empty table. */
void php_scope_free_symbols(php_scope_symbols *symbols);

#pragma GCC visibility pop

#endif

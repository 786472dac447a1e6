/* The stand-ins for the functions of the C library, and a few of others. Any thread may call them.
 */
#ifndef PHP_SCOPE_SERVE_WAITS_HOOKS_HOOKS_H
#define PHP_SCOPE_SERVE_WAITS_HOOKS_HOOKS_H

#include "../await.h"
#include "../imports.h"
#include "../uses.h"

#include <pthread.h>

#pragma GCC visibility push(hidden)

extern const php_scope_import php_scope_polling_hooks[];
extern const php_scope_import php_scope_opening_hooks[];
extern const php_scope_import php_scope_transfer_hooks[];
extern const php_scope_import php_scope_lookup_hooks[];
extern const php_scope_import php_scope_process_hooks[];
/* These look for their libraries, and are empty without them. */
const php_scope_import *php_scope_tls_hooks(void);
const php_scope_import *php_scope_large_object_hooks(void);

#ifndef ZTS
extern uintptr_t php_scope_hooked_thread;
#endif

static zend_always_inline uintptr_t php_scope_own_thread(void)
{
#if ZEND_GCC_VERSION >= 11000
    return (uintptr_t)__builtin_thread_pointer();
#else
    return (uintptr_t)pthread_self();
#endif
}

/* Before any import is rewritten. */
static inline void php_scope_note_own_thread(void)
{
#ifndef ZTS
    php_scope_hooked_thread = php_scope_own_thread();
#endif
}

/* Ask before touching anything of PHP's: curl resolves names on threads of its own. */
static zend_always_inline bool php_scope_is_on_own_thread(void)
{
#ifdef ZTS
    return true; /* what follows is then the thread's own */
#else
    return php_scope_own_thread() == php_scope_hooked_thread;
#endif
}

static zend_always_inline bool php_scope_is_hooked(void)
{
    return php_scope_is_on_own_thread() && php_scope_guards_are_on;
}

static zend_always_inline php_scope_call_guard *php_scope_hooked_guard(void)
{
    return php_scope_is_on_own_thread() ? php_scope_direct_guard() : NULL;
}

/* ---- transfers.c ---- */

/* Waits until a call on a socket or pipe would not block. False, with errno set, if that call
 * should fail instead. */
bool php_scope_await_transfer(int number, short event);

/* False, after throwing, if the socket is not for the running code now. */
bool php_scope_may_transfer(int number);

/* ---- opening.c ---- */

/* Gives a descriptor a number that select() has no use for, if there is one. */
int php_scope_move_high(int number);
void php_scope_note_closing(int number);

/* ---- lookups.c ---- */

void php_scope_forget_last_host(void);

/* ---- stacks.c ---- */

void php_scope_keep_spare_stacks(void);
void php_scope_free_spare_stacks(void);

#pragma GCC visibility pop

#endif

/* For hooks that the whole process shares, but that only a script which needs them installs. */
#ifndef PHP_SCOPE_ENGINE_ONCE_H
#define PHP_SCOPE_ENGINE_ONCE_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* True for one call only, among all threads. */
static zend_always_inline bool php_scope_is_first_time(bool *is_done)
{
    return !__atomic_exchange_n(is_done, true, __ATOMIC_SEQ_CST);
}

/* Chains `wrapper` before the function in `hook`. Another thread may call it at any moment. */
#define PHP_SCOPE_CHAIN(hook, wrapper, next)                                                       \
    ((next) = (hook), __atomic_store_n(&(hook), wrapper, __ATOMIC_SEQ_CST))

/* The engine's lists of observers cannot grow once there are threads. */
#ifdef ZTS
#define PHP_SCOPE_OBSERVES_FROM_STARTUP true
#else
#define PHP_SCOPE_OBSERVES_FROM_STARTUP false
#endif

#pragma GCC visibility pop

#endif

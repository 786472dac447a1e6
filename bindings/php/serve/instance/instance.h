/* An instance: an application's own statics, globals, autoloaders and connections. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_INSTANCE_H
#define PHP_SCOPE_SERVE_INSTANCE_INSTANCE_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* It outlives its Scope\Instance for as long as a scope of its own exists. */
typedef struct php_scope_instance {
    zend_ulong number;          /* from 1, and never reused */
    php_scope_request *request; /* the one that it is serving, or NULL */
    void *connections;          /* for the owner of the hooks below */
    /* Only copies of the root's values, for code that has no instance to run in: a destructor whose
     * own is not known, or a callback that outlived its request. It never serves. */
    bool is_throwaway;
    bool is_spoiled;
    bool is_closed;
} php_scope_instance;

/* Whose statics the running code has. NULL for the root's, and so in the root's autoloaders. */
extern PHP_SCOPE_PER_THREAD php_scope_instance *php_scope_current_instance_template;
#define php_scope_current_instance PHP_SCOPE_THREAD_COPY(php_scope_current_instance_template)

/* Whether an instance is waiting for one of the root's autoloaders, which is what runs now. */
bool php_scope_is_in_root_autoloader(void);
/* Whether the running function works for a namespace of Scope\share(). It walks the stack. */
bool php_scope_is_in_shared_code(void);
/* It never serves again. A request that it is serving goes on, and `disconnect` follows that. */
void php_scope_spoil_instance(php_scope_instance *instance);
/* Calls the `disconnect` hook. */
void php_scope_disconnect_instance(php_scope_instance *instance);

/* Every field is optional. */
typedef struct php_scope_instance_hooks {
    /* Before the script makes its first instance. */
    void (*first_made)(void);
    /* In the request's scope, after what it left is unwound. It may spoil the instance. */
    void (*request_ended)(php_scope_instance *instance);
    /* When it is spoiled, and when it is closed: so more than once. Any scope may be current. */
    void (*disconnect)(php_scope_instance *instance);
    /* Last of all, when no code can run in it any more. */
    void (*freed)(php_scope_instance *instance);
} php_scope_instance_hooks;

/* A layer above fills it in MINIT. */
extern php_scope_instance_hooks php_scope_instance_hook;

#pragma GCC visibility pop

#endif

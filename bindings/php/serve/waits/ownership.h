/* Whose each connection is, and what becomes of an instance's. */
#ifndef PHP_SCOPE_SERVE_WAITS_OWNERSHIP_H
#define PHP_SCOPE_SERVE_WAITS_OWNERSHIP_H

#include "hold.h"

#pragma GCC visibility push(hidden)

/* One extension's connections. Every function is optional, and takes an object of any of the
 * extension's classes, which may not be connected. */
typedef struct php_scope_kind {
    struct php_scope_known_class *classes; /* see classes.h */
    /* What the objects that use one connection have in common, or NULL. By default the object. */
    void *(*handle_of)(zend_object *object);
    bool (*is_in_transaction)(zend_object *object);
    void (*roll_back)(zend_object *object);
    /* Once its sockets are severed: finishes what that leaves undone. */
    void (*close)(zend_object *object);
    bool buries_before_calls; /* so its orphans need not go with their request */
    /* Keeps what a call points into, and other code could change. */
    void (*keep)(php_scope_call_guard *guard, zend_object *object);
} php_scope_kind;

/* What one instance has. */
typedef struct php_scope_holdings {
    php_scope_link sockets; /* of PHP code's */
    php_scope_link connections;
    php_scope_link used;       /* since its last request ended */
    php_scope_link persistent; /* they may share a socket unseen, so they share one turn */
} php_scope_holdings;

/* An object of an instance's that has a connection. The root's have no record. */
typedef struct php_scope_connection {
    const php_scope_kind *kind;
    zend_object *object; /* borrowed; NULL until the call that opens it has returned */
    void *handle;
    zend_ulong instance;
    php_scope_holdings *owner; /* NULL once the instance is freed */
    php_scope_link in_connections;
    php_scope_link in_used;
    php_scope_link in_persistent;
    php_scope_link sockets;
    php_scope_link orphans;
} php_scope_connection;

/* What is left of a statement that was dropped when it could not talk to its server. */
typedef struct php_scope_orphan {
    php_scope_link in_connection;
    /* `owner` has the connection, and is NULL if that is being freed. */
    void (*free)(zend_object *remains, zend_object *owner);
    zend_object *remains; /* in the same allocation */
} php_scope_orphan;

static zend_always_inline void *php_scope_handle_of(const php_scope_kind *kind, zend_object *object)
{
    return kind->handle_of ? kind->handle_of(object) : object;
}

php_scope_holdings *php_scope_holdings_of(php_scope_instance *instance);
/* The instance that a connection opened now belongs to; NULL for the root. */
php_scope_instance *php_scope_opener(void);
/* The running code has used a connection of the root's. */
void php_scope_touch_root(void);
/* Gives a new socket of PHP code's to the opener. */
void php_scope_own_socket(int number);
/* Gives a new socket of a driver's to the connection of `guard`, which may be NULL. */
void php_scope_give_to_driver(const php_scope_call_guard *guard, int number);
/* The same for one that a driver has just used, and may have taken from a pool. */
void php_scope_notice_driver_socket(const php_scope_call_guard *guard, int number);

/* For the opener. NULL if that is the root. */
php_scope_connection *php_scope_new_connection(const php_scope_kind *kind);
/* Says which object a connection has turned out to be in, or that there is none. `connection` is
 * NULL for the root's. It is freed if it is not needed. */
void php_scope_settle_connection(const php_scope_kind *kind, php_scope_connection *connection,
                                 zend_object *object);
php_scope_connection *php_scope_connection_in(zend_object *object);
php_scope_connection *php_scope_connection_with(const void *handle);
void php_scope_mark_persistent(php_scope_connection *connection);
bool php_scope_is_connection_busy(const php_scope_connection *connection);
/* Frees its orphans, unless it is busy. `guard` is NULL, or a call's on it, and then it may
 * suspend. */
void php_scope_bury_orphans(php_scope_connection *connection, php_scope_call_guard *guard);

/* The hooks of instance.h. */
void php_scope_check_used_connections(php_scope_instance *instance);
void php_scope_disconnect(php_scope_instance *instance);
void php_scope_free_holdings(php_scope_instance *instance);

void php_scope_open_ownership(void);
void php_scope_close_ownership(void);

#pragma GCC visibility pop

#endif

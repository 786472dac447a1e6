/* Which request made each object that has a destructor. */
#ifndef PHP_SCOPE_SERVE_MAKERS_H
#define PHP_SCOPE_SERVE_MAKERS_H

#include "request.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_maker {
    uint64_t is_known : 1;
    uint64_t request : 39;  /* the low bits of its number; 0 for the server */
    uint64_t instance : 24; /* likewise; 0 for none */
} php_scope_maker;

/* `current` returns the number of the instance whose statics are current, or 0. From now on, makers
 * are also known for classes with __get(). */
void php_scope_track_instances(zend_ulong (*current)(void));

php_scope_maker php_scope_current_maker(void);
/* NULL for the server, and for a request that has ended. */
php_scope_request *php_scope_request_of_maker(php_scope_maker maker);

/* Set in MINIT. It gets each object whose maker is known, and must see to it that
 * php_scope_call_destructor() is called, unless it returns false to have that done at once. */
extern bool (*php_scope_destruct_elsewhere)(zend_object *object, php_scope_maker maker);
void php_scope_call_destructor(zend_object *object);

#pragma GCC visibility pop

#endif

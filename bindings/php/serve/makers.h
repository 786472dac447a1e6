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

/* Once there are instances: the number of the one whose statics are current, or 0. */
extern PHP_SCOPE_PER_THREAD zend_ulong (*php_scope_maker_instance_template)(void);
#define php_scope_maker_instance PHP_SCOPE_THREAD_COPY(php_scope_maker_instance_template)

php_scope_maker php_scope_current_maker(void);
/* The same, and php_scope_request_of_maker() will find it. */
php_scope_maker php_scope_list_current_maker(void);
/* NULL for the server, and for a request that has ended. */
php_scope_request *php_scope_request_of_maker(php_scope_maker maker);

/* Notes the current maker as the object's. */
void php_scope_note_maker(const zend_object *object);
/* Returns what was noted, and forgets it. */
php_scope_maker php_scope_take_maker(const zend_object *object);

#pragma GCC visibility pop

#endif

/* Resources have no owner. A request's are taken to be those that its running functions lead to. */
#ifndef PHP_SCOPE_SERVE_EXT_OWN_RESOURCES_H
#define PHP_SCOPE_SERVE_EXT_OWN_RESOURCES_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* Fills `found`, which the caller destroys, with pointers to the current request's, by id. */
void php_scope_find_own_resources(HashTable *found);

#pragma GCC visibility pop

#endif

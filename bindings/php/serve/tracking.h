/* Finds the classes that need stand-ins, as they are declared. */
#ifndef PHP_SCOPE_SERVE_TRACKING_H
#define PHP_SCOPE_SERVE_TRACKING_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* `current` returns the number of the instance whose statics are current, or 0. From now on, makers
 * are also known for classes with __get(). */
void php_scope_track_instances(zend_ulong (*current)(void));

#pragma GCC visibility pop

#endif

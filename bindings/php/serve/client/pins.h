/* Keeps other fibers from closing a stream that a suspended call uses. */
#ifndef PHP_SCOPE_SERVE_CLIENT_PINS_H
#define PHP_SCOPE_SERVE_CLIENT_PINS_H

#include "../../engine/feature.h"

#pragma GCC visibility push(hidden)

/* Pins nest. Returns what to unpin, or NULL if the stream needs none. */
zend_resource *php_scope_pin_stream(php_stream *stream);
/* `pinned` may be NULL. */
void php_scope_unpin_stream(zend_resource *pinned);

typedef struct php_scope_pins {
    zend_resource *streams[2];
} php_scope_pins;

/* For the streams among the first arguments of an internal function. */
php_scope_pins php_scope_pin_arguments(zend_execute_data *frame);
void php_scope_unpin_arguments(php_scope_pins pins);

#pragma GCC visibility pop

#endif

/* What a server is told: that a handler waits to be unwound, and that the worker must retire. */
#ifndef PHP_SCOPE_SERVE_NOTICES_H
#define PHP_SCOPE_SERVE_NOTICES_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* For a request that was stopped elsewhere than in its handler. It runs PHP code. */
void php_scope_tell_of_stop(php_scope_request *request);

/* From now on serve() refuses new requests. `reason` is static, and follows "because". The
 * listeners are told when a request next stops or ends. */
void php_scope_retire(const char *reason);
/* Tells them, if that is due. It runs PHP code. */
void php_scope_tell_of_retirement(void);
/* Whether a request may begin. If not, an Error is thrown, or the process is exiting. */
bool php_scope_admit_request(void);
/* For each request that was admitted. */
void php_scope_dismiss_request(void);

#pragma GCC visibility pop

#endif

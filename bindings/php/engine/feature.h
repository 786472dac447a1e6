/* A feature is one piece of the extension, with its own checks and life. module.c lists them. */
#ifndef PHP_SCOPE_ENGINE_FEATURE_H
#define PHP_SCOPE_ENGINE_FEATURE_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Every field is optional. */
typedef struct php_scope_feature {
    const char *settings[2]; /* ini switches that must all be on */
    const char *module; /* the extension whose state it moves; without it, the feature is off */
    /* Before `startup`. Returns NULL, or the name of a structure that is not as it was built for.
     */
    const char *(*probe)(void);
    bool (*startup)(void);         /* MINIT; false, after a warning, refuses to load */
    void (*activate)(void);        /* RINIT */
    void (*first_use)(void);       /* before the script first uses the feature's layer */
    void (*deactivate)(void);      /* RSHUTDOWN: after scopes are finalized; before `module`'s */
    void (*post_deactivate)(void); /* after every scope is destroyed */
    void (*shutdown)(void);        /* MSHUTDOWN */
    void (*describe)(void);        /* adds rows to phpinfo() */
} php_scope_feature;

/* Features that are of no use without each other. */
typedef struct php_scope_layer {
    /* Whether PHP starts even if a probe fails. That feature is then off, and `mismatch` is set. */
    bool is_optional;
    const char *mismatch;
} php_scope_layer;

/* `features` ends with NULL. False, after a warning, refuses to load. */
bool php_scope_layer_start(php_scope_layer *layer, const php_scope_feature *const *features);
/* Calls each `first_use`. */
void php_scope_layer_begin_use(const php_scope_layer *layer);
/* Throws an Error, and returns false, if dl() loaded an extension too late for its feature. */
bool php_scope_layer_check_modules(const php_scope_layer *layer);

/* For every layer. Each takes the offset of a hook in php_scope_feature. */
void php_scope_features_call(size_t hook);
void php_scope_features_call_reversed(size_t hook);
/* Call after the `shutdown` hooks. */
void php_scope_features_free(void);

#pragma GCC visibility pop

#endif

/* The second half of zend_soap_globals, of ext/soap/php_soap.h, which is not installed. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_SOAP_H
#define PHP_SCOPE_ENGINE_PRIVATE_SOAP_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_soap_options {
    void *encoding;
    HashTable *class_map;
    int features;
} engine_soap_options;

typedef struct engine_soap_settings {
    bool before; /* the last field of a call's state */
    char cache_mode;
    bool cache_is_enabled;
    char *cache_folder;
    zend_long cache_lifetime;
    zend_long cache_limit;
    HashTable *cache;
    engine_soap_options options;
    HashTable unused;
    int last_reference;
    HashTable *references;
    unsigned depth; /* if ENGINE_SOAP_COUNTS_DEPTH */
} engine_soap_settings;

/* The releases that are known to. The module does not tell the size of its globals. */
#define ENGINE_SOAP_COUNTS_DEPTH                                                                   \
    ((PHP_VERSION_ID >= 80237 && PHP_VERSION_ID < 80300) ||                                        \
     (PHP_VERSION_ID >= 80427 && PHP_VERSION_ID < 80500))

enum { ENGINE_SOAP_LONGEST_CALL = 56 };

const char *php_scope_probe_soap(void);
engine_soap_settings *php_scope_soap_settings(void);
/* How many bytes of a call's state come before the settings. */
size_t php_scope_soap_call_size(void);

#pragma GCC visibility pop

#endif

/* zend_libxml_globals, of ext/libxml/php_libxml.h, and xmlError, of libxml/xmlerror.h. They need
 * libxml2's headers, which a machine that builds extensions may lack. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_LIBXML_H
#define PHP_SCOPE_ENGINE_PRIVATE_LIBXML_H

#include "../compat.h"

#include "zend_smart_str.h"

#pragma GCC visibility push(hidden)

typedef struct engine_entity_loader {
#if PHP_VERSION_ID < 80300
    zval callback;
    zend_fcall_info fci;
#endif
    zend_fcall_info_cache fcc;
} engine_entity_loader;

typedef struct engine_libxml_globals {
    zval stream_context;
    smart_str error_buffer;
    zend_llist *error_list;
    engine_entity_loader loader;
    bool loader_is_disabled;
} engine_libxml_globals;

typedef struct engine_xml_error {
    int domain;
    int code;
    char *message;
    int level;
    char *file;
    int line;
    char *strings[3];
    int numbers[2];
    void *context;
    void *node;
} engine_xml_error;

/* Functions of libxml2, which the probe finds. */
extern struct php_scope_libxml2 {
    engine_xml_error *(*last_error)(void);
    void **(*error_handler)(void);
    void (*reset_error)(void *error);
} php_scope_libxml2;

const char *php_scope_probe_libxml(void);
/* For a bitwise copy. */
void php_scope_addref_entity_loader(engine_entity_loader *loader);
void php_scope_release_entity_loader(engine_entity_loader *loader);

#pragma GCC visibility pop

#endif

/* The start of zend_snmp_globals, of ext/snmp/php_snmp.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_SNMP_H
#define PHP_SCOPE_ENGINE_PRIVATE_SNMP_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_snmp_globals {
    int value_retrieval;
} engine_snmp_globals;

const char *php_scope_probe_snmp(void);

#pragma GCC visibility pop

#endif

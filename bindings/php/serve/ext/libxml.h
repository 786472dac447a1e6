/* ext/libxml, for the extensions that are built on it. */
#ifndef PHP_SCOPE_SERVE_EXT_LIBXML_H
#define PHP_SCOPE_SERVE_EXT_LIBXML_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Gives the current request its own stream context and switch for the entity loader. */
void php_scope_claim_xml_loading(void);

#pragma GCC visibility pop

#endif

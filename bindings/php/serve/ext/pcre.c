/* What preg_last_error() returns. */
#include "../request_state.h"

#include "ext/pcre/php_pcre.h"

static const php_scope_request_state kind = {.size = sizeof(php_pcre_error_code)};

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(php_pcre_error_code, PCRE_G(error_code));
    PHP_SCOPE_WATCH(PCRE_G(error_code));
}

static const char *probe(void)
{
    return php_scope_module("pcre")->globals_size == sizeof(zend_pcre_globals)
               ? NULL
               : "zend_pcre_globals";
}

const php_scope_feature php_scope_ext_pcre_feature = {.probe = probe, .first_use = add_state};

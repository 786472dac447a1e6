#include "imap.h"

#include "../ini.h"

const char *php_scope_probe_imap(void)
{
    bool matches = php_scope_ini_is_at(php_scope_ini_entry("imap.enable_insecure_rsh"),
                                       offsetof(engine_imap_globals, enable_rsh));
    return matches ? NULL : "zend_imap_globals";
}

#include "session_files.h"

#if __has_include("ext/session/php_session.h")
#include "ext/session/php_session.h"

const char *php_scope_probe_session_files(const ps_module *files)
{
    void *opened = NULL;
    if (files->s_open(&opened, "3;0640;sample", "") != SUCCESS) {
        return "ps_files";
    }
    const engine_session_files *data = opened;
    bool matches = !data->last_key && data->dirdepth == 3 && data->filemode == 0640 &&
                   data->fd == -1 && zend_string_equals_literal(data->basedir, "sample");
    files->s_close(&opened);
    return matches ? NULL : "ps_files";
}

#endif

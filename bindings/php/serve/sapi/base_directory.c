/* open_basedir. Its handler turns relative paths into absolute ones and keeps those beside the
 * setting, so redoing the setting at a switch would have them follow the next chdir(). */
#include "../request_state.h"
#include "ini_effects.h"

#if PHP_SCOPE_RESOLVES_BASE_DIRECTORY

typedef struct restriction {
    char *paths;
    bool is_allocated;
} restriction;

static void copy(void *state, const void *origin)
{
    (void)origin;
    restriction *own = state;
    *own = (restriction){own->paths ? estrdup(own->paths) : NULL, own->paths != NULL};
}

static void destroy(void *state)
{
    const restriction *own = state;
    if (own->is_allocated) {
        efree(own->paths);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(restriction),
    .copy = copy,
    .destroy = destroy,
};

static int change_paths(const php_scope_setting_change *change)
{
    if (change->is_replay) {
        return SUCCESS;
    }
    php_scope_claim_state(&kind);
    return php_scope_apply_change(change);
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(restriction, paths, PG(open_basedir));
    PHP_SCOPE_MOVE(restriction, is_allocated, PG(open_basedir_modified));
    php_scope_hook_setting("open_basedir", change_paths);
}

#else

/* This older handler crashes if ini_restore() takes an empty setting back to none. */
static int change_paths(const php_scope_setting_change *change)
{
    return change->stage == ZEND_INI_STAGE_RUNTIME && !change->value
               ? FAILURE
               : php_scope_apply_change(change);
}

static void add_state(void)
{
    php_scope_hook_setting("open_basedir", change_paths);
}

#endif

const php_scope_feature php_scope_base_directory_feature = {.first_use = add_state};

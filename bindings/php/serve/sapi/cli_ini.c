/* What php.ini says about the settings that the CLI overrides. PHP keeps only the winning value, so
 * its files are read again. */
#include "sapi.h"

#include "php_ini.h"
#include "zend_ini_scanner.h"

/* Exported, but not declared in every version's headers. */
extern PHPAPI char *php_ini_opened_path;
extern PHPAPI char *php_ini_scanned_files;

typedef struct search {
    zend_ini_entry *const *entries;
    zend_string *found[PHP_SCOPE_PINNED_COUNT];
    bool is_overridden[PHP_SCOPE_PINNED_COUNT];
    bool in_overrides;
    bool in_special_section;
} search;

static void note_setting(search *state, const zend_string *name, const zend_string *value)
{
    for (int i = PHP_SCOPE_HTML_ERRORS; i < PHP_SCOPE_PINNED_COUNT; i++) {
        if (!zend_string_equals(name, state->entries[i]->name)) {
            continue;
        }
        if (state->in_overrides) {
            state->is_overridden[i] = true;
            return;
        }
        if (state->found[i]) {
            zend_string_release(state->found[i]);
        }
        state->found[i] = zend_string_init(ZSTR_VAL(value), ZSTR_LEN(value), false);
    }
    /* The last of the CLI's own lines. Those of -d follow. */
    if (zend_string_equals_literal(name, "max_input_time")) {
        state->in_overrides = false;
    }
}

static void on_line(zval *name, zval *value, zval *offset, int kind, void *argument)
{
    (void)offset;
    search *state = argument;
    if (kind == ZEND_INI_PARSER_SECTION) {
        /* As in PHP, no later section ends one of these. */
        state->in_special_section |= strncasecmp(Z_STRVAL_P(name), "PATH", strlen("PATH")) == 0 ||
                                     strncasecmp(Z_STRVAL_P(name), "HOST", strlen("HOST")) == 0;
    } else if (kind == ZEND_INI_PARSER_ENTRY && value && !state->in_special_section) {
        note_setting(state, Z_STR_P(name), Z_STR_P(value));
    }
}

static void read_file(search *state, const char *path)
{
    /* Not through a stream: open_basedir does not apply. */
    FILE *file = fopen(path, "r");
    if (file) {
        zend_file_handle handle;
        zend_stream_init_fp(&handle, file, path);
        zend_parse_ini_file(&handle, false, ZEND_INI_SCANNER_NORMAL, on_line, state);
        zend_destroy_file_handle(&handle);
        state->in_special_section = false;
    }
}

static void read_configuration(search *state)
{
    if (php_ini_opened_path) {
        read_file(state, php_ini_opened_path);
    }
    char *paths = estrdup(php_ini_scanned_files ? php_ini_scanned_files : "");
    char *rest = NULL;
    for (char *path = strtok_r(paths, "\n", &rest); path; path = strtok_r(NULL, "\n", &rest)) {
        if (*rest) {
            path[strlen(path) - strlen(",")] = '\0';
        }
        read_file(state, path);
    }
    efree(paths);
    state->in_overrides = true;
    zend_parse_ini_string((char *)sapi_module.ini_entries, false, ZEND_INI_SCANNER_NORMAL, on_line,
                          state);
}

void php_scope_find_overridden_ini(zend_ini_entry *const entries[PHP_SCOPE_PINNED_COUNT],
                                   zend_string *values[PHP_SCOPE_PINNED_COUNT])
{
    static const char *const defaults[PHP_SCOPE_PINNED_COUNT] = {
        [PHP_SCOPE_HTML_ERRORS] = "1",         [PHP_SCOPE_OUTPUT_BUFFERING] = "0",
        [PHP_SCOPE_IMPLICIT_FLUSH] = "0",      [PHP_SCOPE_REGISTER_ARGC_ARGV] = "1",
        [PHP_SCOPE_MAX_EXECUTION_TIME] = "30",
    };
    if (strcmp(sapi_module.name, "cli") != 0 || !sapi_module.ini_entries) {
        return;
    }
    /* PHP has already warned of any mistakes in them. */
    search state = {.entries = entries};
    int errors = php_scope_ignore_errors();
    read_configuration(&state);
    php_scope_heed_errors(errors);

    for (int i = PHP_SCOPE_HTML_ERRORS; i < PHP_SCOPE_PINNED_COUNT; i++) {
        if (state.is_overridden[i]) {
            values[i] = state.found[i] ? state.found[i]
                                       : zend_string_init(defaults[i], strlen(defaults[i]), false);
        } else if (state.found[i]) {
            zend_string_release(state.found[i]);
        }
    }
}

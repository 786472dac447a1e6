/* ext/filter's private copies of the input. They move only when something is about to use them. */
#include "filter.h"

#include "../engine/ini.h"
#include "../engine/modules.h"
#include "../engine/private/filter.h"
#include "../scope/runtime.h"

#include "SAPI.h"
#include "php_variables.h"

enum { INPUT_COUNT = 4, ENV_INDEX = 3, UNSAFE_RAW = 0x0204 };

zend_array *(*php_scope_given_variables)(void);

static scope_key_t key;
static PHP_SCOPE_PER_THREAD engine_filter_globals *globals;
static PHP_SCOPE_PER_THREAD bool is_sharing;
#define globals PHP_SCOPE_THREAD_COPY(globals)
#define is_sharing PHP_SCOPE_THREAD_COPY(is_sharing)

static void swap_inputs(void *out, void *in, void *context)
{
    (void)context;
    for (int i = 0; i < INPUT_COUNT; i++) {
        /* The environment is the process's. */
        zval *live = &globals->arrays[i < ENV_INDEX ? i : i + 1];
        ((zval *)out)[i] = *live;
        *live = ((zval *)in)[i];
    }
}

static void destroy_inputs(void *state, void *context)
{
    (void)context;
    for (int i = 0; i < INPUT_COUNT; i++) {
        zval_ptr_dtor((zval *)state + i);
    }
}

static void load_inputs(void)
{
    if (php_scope_in_use) {
        scope_load(php_scope_current(), key);
    }
}

static void share(zval *input, zend_array *variables)
{
    if (zend_hash_num_elements(variables)) {
        zval_ptr_dtor(input);
        ZVAL_ARR(input, variables);
        Z_TYPE_INFO_P(input) = GC_FLAGS(variables) & GC_IMMUTABLE ? IS_ARRAY : IS_ARRAY_EX;
        Z_TRY_ADDREF_P(input);
    }
}

/* By default ext/filter would build the same arrays as PHP does, so it can read those. */
static bool can_share_parsed_input(void)
{
    return globals && globals->default_filter == UNSAFE_RAW;
}

bool php_scope_filter_is_off(void)
{
    return !globals || can_share_parsed_input();
}

/* Few requests call ext/filter, so it gets their input only when they do. */
static void prepare_to_read(void)
{
    load_inputs();
    zend_array *variables = php_scope_given_variables ? php_scope_given_variables() : NULL;
    if (!variables) {
        return;
    }
    share(&globals->arrays[ENV_INDEX + 1], variables);
    if (can_share_parsed_input()) {
        share(&globals->arrays[TRACK_VARS_GET], Z_ARR(PG(http_globals)[TRACK_VARS_GET]));
        share(&globals->arrays[TRACK_VARS_COOKIE], Z_ARR(PG(http_globals)[TRACK_VARS_COOKIE]));
    }
}

#define READERS(X) X(filter_input) X(filter_input_array) X(filter_has_var)
#define DEFINE_READER(name)                                                                        \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        prepare_to_read();                                                                         \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
    }
READERS(DEFINE_READER)

static unsigned int (*engine_record)(int, const char *, char **, size_t, size_t *);
static unsigned int (*engine_reset)(void);

static zend_never_inline unsigned int record_copy(int source, const char *name, char **value,
                                                  size_t length, size_t *new_length)
{
    load_inputs();
    /* Upload progress has PHP parse these again, and ext/filter writes to its arrays in place. */
    if (globals && (source == PARSE_GET || source == PARSE_COOKIE)) {
        zval *input = &globals->arrays[source == PARSE_GET ? TRACK_VARS_GET : TRACK_VARS_COOKIE];
        if (Z_TYPE_P(input) == IS_ARRAY) {
            SEPARATE_ARRAY(input);
        }
    }
    return engine_record(source, name, value, length, new_length);
}

static unsigned int record_input(int source, const char *name, char **value, size_t length,
                                 size_t *new_length)
{
    /* Of parse_str()'s values ext/filter keeps nothing, and by default it only copies them. */
    if (source == PARSE_STRING ? new_length && can_share_parsed_input() : is_sharing) {
        *new_length = length;
        return true;
    }
    return record_copy(source, name, value, length, new_length);
}

static unsigned int reset_inputs(void)
{
    /* A request that starts inside a script does so in a new scope, which has none. */
    if (php_scope_in_use && PG(during_request_startup)) {
        return SUCCESS;
    }
    load_inputs();
    return engine_reset();
}

void php_scope_filter_forget_post(void)
{
    if (globals) {
        load_inputs();
        zval_ptr_dtor(&globals->arrays[TRACK_VARS_POST]);
        ZVAL_UNDEF(&globals->arrays[TRACK_VARS_POST]);
    }
}

void php_scope_filter_parse(const zend_auto_global *global)
{
    is_sharing = can_share_parsed_input();
    global->auto_global_callback(global->name);
    is_sharing = false;
}

static bool register_filter(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "filter",
        .kind = SCOPE_SLOT_LOCAL,
        .deferred = true,
        .state_size = INPUT_COUNT * sizeof(zval),
        .swap = swap_inputs,
        .destroy = destroy_inputs,
    };
#define INSTALL_READER(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    READERS(INSTALL_READER)
    engine_record = sapi_module.input_filter;
    engine_reset = sapi_module.input_filter_init;
    sapi_module.input_filter = record_input;
    sapi_module.input_filter_init = reset_inputs;
    return php_scope_add_slot(&slot, &key);
}

static void find_globals(void)
{
    is_sharing = false;
    globals = php_scope_ini_globals(php_scope_ini_entry("filter.default"));
}

static void remove_hooks(void)
{
    sapi_module.input_filter = engine_record;
    sapi_module.input_filter_init = engine_reset;
}

const php_scope_feature php_scope_filter_feature = {
    .settings = {"scope.superglobals"},
    .module = "filter",
    .probe = php_scope_probe_filter,
    .startup = register_filter,
    .first_use = find_globals,
    .deactivate = load_inputs, /* ext/filter frees the root's */
    .shutdown = remove_hooks,
};

/* Generators as members. Their bodies are left alone: every way of running one is wrapped. */
#include "../engine/modules.h"
#include "boundary.h"
#include "delegation.h"

typedef struct own_generator {
    scope_member_t member;
    zend_generator generator;
} own_generator;

static zend_object_handlers engine_handlers;
static zend_object_handlers handlers;
static zend_object_iterator *(*engine_get_iterator)(zend_class_entry *, zval *, int);
static zend_object_iterator_funcs engine_iterator;
static zend_object_iterator_funcs iterator_functions;

static zend_always_inline scope_t *own_scope(const zend_generator *generator)
{
    return scope_member_scope(php_scope_member_of(&generator->std));
}

/* For a generator that is delegating. NULL if the engine has yet to find it. */
static zend_always_inline zend_generator *running_delegate(const zend_generator *generator)
{
    zend_generator *root = generator->node.ptr.root;
    return root && root->execute_data ? root : NULL;
}

static zend_always_inline scope_t *step_scope(zend_generator *generator)
{
    if (EXPECTED(!generator->node.parent)) {
        return own_scope(generator);
    }
    const zend_generator *root = running_delegate(generator);
    return EXPECTED(root) ? own_scope(root) : php_scope_delegate_scope(generator);
}

/* `yield from` may change the scope again before a step returns. */
static zend_never_inline void return_to(scope_t *caller)
{
    scope_switch(&php_scope_runtime, caller);
    php_scope_cross_boundary(NULL);
}

static zend_never_inline void step_across(scope_t *scope, void (*step)(void *argument),
                                          void *argument)
{
    scope_t *caller = php_scope_current();
    /* A generator outlives its scope only while both are being freed. */
    if (EXPECTED(scope)) {
        scope_switch(&php_scope_runtime, scope);
    }
    if (UNEXPECTED(php_scope_boundary)) {
        php_scope_boundary->guard(step, argument);
    } else {
        step(argument);
    }
    scope_switch(&php_scope_runtime, caller);
    php_scope_cross_boundary(NULL);
}

static zend_always_inline void in_scope(scope_t *scope, void (*step)(void *argument),
                                        void *argument)
{
    if (UNEXPECTED(scope != php_scope_current())) {
        step_across(scope, step, argument);
        return;
    }
    step(argument);
    if (UNEXPECTED(scope != php_scope_current())) {
        return_to(scope);
    }
}

/* Each engine function that runs a generator, as a step. */
#define DEFINE_STEP(name, call)                                                                    \
    static void name(void *argument)                                                               \
    {                                                                                              \
        call(argument);                                                                            \
    }
DEFINE_STEP(resume, zend_generator_resume)
DEFINE_STEP(step_to_valid, engine_iterator.valid)
DEFINE_STEP(step_forward, engine_iterator.move_forward)
DEFINE_STEP(step_to_start, engine_iterator.rewind)
DEFINE_STEP(destruct, engine_handlers.dtor_obj)
DEFINE_STEP(free_storage, engine_handlers.free_obj)

typedef struct method_call {
    zif_handler method;
    zend_execute_data *frame;
    zval *result;
} method_call;

static void call_method(void *argument)
{
    const method_call *call = argument;
    call->method(call->frame, call->result);
}

/* The generator whose value `generator` shows, if reading that runs no code; otherwise NULL. */
static zend_always_inline zend_generator *paused_at(zend_generator *generator)
{
    if (EXPECTED(!generator->node.parent)) {
        return EXPECTED(!Z_ISUNDEF(generator->value)) || !generator->execute_data ? generator
                                                                                  : NULL;
    }
    return running_delegate(generator);
}

/* ---- Methods ---- */

static zend_never_inline void step_method(INTERNAL_FUNCTION_PARAMETERS, zif_handler original)
{
    in_scope(step_scope((zend_generator *)Z_OBJ_P(ZEND_THIS)), call_method,
             &(method_call){original, INTERNAL_FUNCTION_PARAM_PASSTHRU});
}

/* Those that only read run the generator just to start it, or to leave a finished delegate. */
#define GENERATOR_METHODS(X)                                                                       \
    X(rewind, true)                                                                                \
    X(valid, true)                                                                                 \
    X(current, true)                                                                               \
    X(key, true)                                                                                   \
    X(getreturn, true)                                                                             \
    X(next, false)                                                                                 \
    X(send, false)                                                                                 \
    X(throw, false)

#define DEFINE_WRAPPER(name, only_reads)                                                           \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        if ((only_reads) && paused_at((zend_generator *)Z_OBJ_P(ZEND_THIS))) {                     \
            engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                       \
        } else {                                                                                   \
            step_method(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                          \
        }                                                                                          \
    }
GENERATOR_METHODS(DEFINE_WRAPPER)

/* Reflection looks for the running delegate, which resumes the generator if that was aborted. */
static void reflect(INTERNAL_FUNCTION_PARAMETERS, zif_handler original)
{
    zval *reflected = php_scope_reflected(Z_OBJ_P(ZEND_THIS));
    if (Z_TYPE_P(reflected) == IS_OBJECT) {
        in_scope(step_scope((zend_generator *)Z_OBJ_P(reflected)), call_method,
                 &(method_call){original, INTERNAL_FUNCTION_PARAM_PASSTHRU});
    } else {
        original(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

static zif_handler engine_get_trace;
static zif_handler engine_get_executing;

static ZEND_NAMED_FUNCTION(wrap_get_trace)
{
    reflect(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_get_trace);
}

static ZEND_NAMED_FUNCTION(wrap_get_executing)
{
    reflect(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_get_executing);
}

/* ---- The iterator ---- */

static zend_always_inline zend_generator *iterated(const zend_object_iterator *iterator)
{
    return (zend_generator *)Z_OBJ(iterator->data);
}

/* The engine's `valid` is exactly the work that its other readers do first. */
static zend_never_inline zend_generator *run_until_paused(zend_object_iterator *iterator)
{
    zend_generator *generator = iterated(iterator);
    in_scope(step_scope(generator), step_to_valid, iterator);
    return zend_generator_get_current(generator);
}

static zend_always_inline zend_generator *paused(zend_object_iterator *iterator)
{
    zend_generator *root = paused_at(iterated(iterator));
    return EXPECTED(root) ? root : run_until_paused(iterator);
}

static php_scope_iterator_result iterator_valid(zend_object_iterator *iterator)
{
    paused(iterator);
    return iterated(iterator)->execute_data ? SUCCESS : FAILURE;
}

static zval *iterator_data(zend_object_iterator *iterator)
{
    return &paused(iterator)->value;
}

static void iterator_key(zend_object_iterator *iterator, zval *key)
{
    paused(iterator);
    engine_iterator.get_current_key(iterator, key);
}

static zend_never_inline void forward_from_anywhere(zend_object_iterator *iterator)
{
    in_scope(step_scope(iterated(iterator)), step_forward, iterator);
}

/* For a generator that has started, the engine's own only resumes it. */
static void iterator_forward(zend_object_iterator *iterator)
{
    zend_generator *generator = iterated(iterator);
    const zend_generator *root = paused_at(generator);
    if (EXPECTED(root)) {
        in_scope(own_scope(root), resume, generator);
    } else {
        forward_from_anywhere(iterator);
    }
}

static void iterator_rewind(zend_object_iterator *iterator)
{
    in_scope(step_scope(iterated(iterator)), step_to_start, iterator);
}

static zend_object_iterator *get_iterator(zend_class_entry *ce, zval *object, int by_reference)
{
    zend_object_iterator *iterator = engine_get_iterator(ce, object, by_reference);
    if (iterator) {
        iterator->funcs = &iterator_functions;
    }
    return iterator;
}

/* ---- The object ---- */

static zend_object *create_generator(zend_class_entry *ce)
{
    own_generator *own = emalloc(sizeof(*own));
    zend_generator *generator = &own->generator;
    php_scope_clear(generator->std.properties_table,
                    sizeof(*generator) - offsetof(zend_object, properties_table));
    generator->largest_used_integer_key = -1;
    php_scope_object_init(&generator->std, ce, &handlers);
    php_scope_join(&own->member, php_scope_current());
    return &generator->std;
}

static zend_never_inline void close_generator(zend_generator *generator)
{
    if (UNEXPECTED(generator->node.parent)) {
        /* Detaches it from a delegate that has finished. */
        php_scope_delegate_scope(generator);
    }
    in_scope(own_scope(generator), destruct, generator);
}

static void destruct_generator(zend_object *object)
{
    zend_generator *generator = (zend_generator *)object;
    if (generator->execute_data) {
        close_generator(generator);
    } else if (generator->node.parent || generator->node.ptr.leaf ||
               !Z_ISUNDEF(generator->values)) {
        /* Of one that has finished, the engine only undoes these. */
        engine_handlers.dtor_obj(object);
    }
}

static void free_generator(zend_object *object)
{
    scope_t *scope = own_scope((zend_generator *)object);
    /* No destructor is left to run when the collector or shutdown frees it, and the scope's state
     * may be gone. */
    if (EXPECTED(scope == php_scope_current()) || GC_TYPE(object) == IS_NULL || !EG(active)) {
        engine_handlers.free_obj(object);
    } else {
        in_scope(scope, free_storage, object);
    }
    php_scope_leave(php_scope_member_of(object));
}

static HashTable *get_generator_gc(zend_object *object, zval **table, int *count)
{
    HashTable *symbols = engine_handlers.get_gc(object, table, count);
    /* See report_running_generators(). */
    if (((zend_generator *)object)->flags & ZEND_GENERATOR_CURRENTLY_RUNNING) {
        return symbols;
    }
    zend_get_gc_buffer *buffer = php_scope_continue_gc(*table, *count);
    php_scope_member_report(php_scope_member_of(object), buffer);
    zend_get_gc_buffer_use(buffer, table, count);
    return symbols;
}

static bool learn_handlers(zend_object *sample)
{
    zend_generator *generator = (zend_generator *)sample;
    if (!php_scope_has_size(sample, sizeof(*generator)) ||
        generator->largest_used_integer_key != -1) {
        return false;
    }
    engine_handlers = *sample->handlers;

    /* Only a generator that has a frame gives an iterator. */
    zval object;
    ZVAL_OBJ(&object, sample);
    generator->execute_data = &generator->execute_fake;
    zend_object_iterator *iterator = engine_get_iterator(zend_ce_generator, &object, false);
    engine_iterator = *iterator->funcs;
    efree(iterator);
    return true;
}

static const char *probe_generators(void)
{
    engine_get_iterator = zend_ce_generator->get_iterator;
    return php_scope_inspect_instance(zend_ce_generator, learn_handlers) ? NULL : "zend_generator";
}

static bool start_generators(void)
{
    handlers = engine_handlers;
    handlers.offset = offsetof(own_generator, generator);
    handlers.dtor_obj = destruct_generator;
    handlers.free_obj = free_generator;
    handlers.get_gc = get_generator_gc;
    zend_ce_generator->create_object = create_generator;

    iterator_functions = engine_iterator;
    iterator_functions.valid = iterator_valid;
    iterator_functions.get_current_data = iterator_data;
    iterator_functions.get_current_key = iterator_key;
    iterator_functions.move_forward = iterator_forward;
    iterator_functions.rewind = iterator_rewind;
    zend_ce_generator->get_iterator = get_iterator;

#define INSTALL_WRAPPER(name, only_reads)                                                          \
    php_scope_wrap(zend_ce_generator, #name, wrap_##name, &engine_##name);
    GENERATOR_METHODS(INSTALL_WRAPPER)
    zend_class_entry *reflection = php_scope_find_class("reflectiongenerator");
    php_scope_wrap(reflection, "gettrace", wrap_get_trace, &engine_get_trace);
    php_scope_wrap(reflection, "getexecutinggenerator", wrap_get_executing, &engine_get_executing);
    return true;
}

const php_scope_feature php_scope_generators_feature = {
    .probe = probe_generators,
    .startup = start_generators,
};

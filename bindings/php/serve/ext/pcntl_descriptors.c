/* A child that kept them would hold other requests' locks, and keep their clients waiting for the
 * end of a response. They become /dev/null, as closing them would let the numbers be used again. */
#include "pcntl_descriptors.h"

#include "standard_children.h"

#include "php_network.h"

#include <fcntl.h>
#include <sys/stat.h>

typedef struct survey {
    HashTable seen;    /* by address, in order; those from the walk's position on are unvisited */
    HashTable kept;    /* by descriptor */
    HashTable streams; /* by descriptor */
    int null;
} survey;

/* -1 if it has none. */
static int descriptor_of(const zend_resource *resource)
{
    php_stream *stream = resource->ptr;
    php_socket_t descriptor = -1;
    if (stream &&
        (resource->type == php_file_le_stream() || resource->type == php_file_le_pstream()) &&
        stream->ops->cast && !php_stream_is(stream, PHP_STREAM_IS_USERSPACE) &&
        !php_stream_is(stream, PHP_STREAM_IS_TEMP)) {
        stream->ops->cast(stream, PHP_STREAM_AS_FD_FOR_SELECT, (void **)&descriptor);
    }
    return descriptor;
}

static void reach(survey *state, zval *value)
{
    if (Z_TYPE_P(value) == IS_INDIRECT) {
        value = Z_INDIRECT_P(value);
    }
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_RESOURCE) {
        zend_hash_index_add_empty_element(&state->kept, descriptor_of(Z_RES_P(value)));
    } else if (Z_TYPE_P(value) == IS_ARRAY || Z_TYPE_P(value) == IS_OBJECT) {
        zend_hash_index_add(&state->seen, (uintptr_t)Z_COUNTED_P(value), value);
    }
}

static void reach_all(survey *state, HashTable *table)
{
    zval *value = NULL;
    if (table) {
        ZEND_HASH_FOREACH_VAL (table, value) {
            reach(state, value);
        }
        ZEND_HASH_FOREACH_END();
    }
}

static void reach_frame(survey *state, zend_execute_data *frame)
{
    bool is_user_code = ZEND_USER_CODE(frame->func->type);
    uint32_t count =
        is_user_code ? (uint32_t)frame->func->op_array.last_var : ZEND_CALL_NUM_ARGS(frame);
    for (uint32_t i = 0; i < count; i++) {
        reach(state, ZEND_CALL_VAR_NUM(frame, i));
    }
    if (Z_TYPE(frame->This) == IS_OBJECT) {
        reach(state, &frame->This);
    }
}

/* Scopes and fibers lead to the server, and so to every request. */
static void reach_members(survey *state, zend_object *object)
{
    if (object->ce == php_scope_ce || object->ce == zend_ce_fiber) {
        return;
    }
    zval *values = NULL;
    int count = 0;
    HashTable *table = object->handlers->get_gc(object, &values, &count);
    for (int i = 0; i < count; i++) {
        reach(state, &values[i]);
    }
    reach_all(state, table);
}

static void find_own(survey *state, const php_scope_request *request)
{
    const zend_execute_data *bottom = EG(active_fiber) ? EG(active_fiber)->stack_bottom : NULL;
    for (zend_execute_data *frame = EG(current_execute_data);
         frame && frame != request->frame && frame != bottom; frame = frame->prev_execute_data) {
        if (frame->func) {
            reach_frame(state, frame);
        }
    }
    for (uint32_t i = 0; i < state->seen.nNumUsed; i++) {
        zval next = state->seen.arData[i].val;
        if (Z_TYPE(next) == IS_ARRAY) {
            reach_all(state, Z_ARR(next));
        } else {
            reach_members(state, Z_OBJ(next));
        }
    }
}

static bool is_locked(int descriptor)
{
    char text[512];
    (void)snprintf(text, sizeof(text), "/proc/self/fdinfo/%d", descriptor);
    int report = open(text, O_RDONLY | O_CLOEXEC);
    if (report < 0) {
        return false;
    }
    ssize_t length = read(report, text, sizeof(text));
    close(report);
    return length > 0 && memmem(text, length, "FLOCK", strlen("FLOCK"));
}

static void drop_unless_own(int descriptor, void *argument)
{
    const survey *state = argument;
    struct stat status;
    if (zend_hash_index_exists(&state->kept, descriptor) || fstat(descriptor, &status) != 0) {
        return;
    }
    bool is_channel = S_ISSOCK(status.st_mode) || S_ISFIFO(status.st_mode);
    if (is_channel ? zend_hash_index_exists(&state->streams, descriptor) : is_locked(descriptor)) {
        dup2(state->null, descriptor);
    }
}

void php_scope_drop_others_descriptors(const php_scope_request *request)
{
    survey state = {.null = open("/dev/null", O_RDWR | O_CLOEXEC)};
    zend_hash_init(&state.seen, 0, NULL, NULL, true);
    zend_hash_real_init_mixed(&state.seen);
    zend_hash_init(&state.kept, 0, NULL, NULL, true);
    zend_hash_init(&state.streams, 0, NULL, NULL, true);
    find_own(&state, request);
    const zend_resource *resource = NULL;
    ZEND_HASH_FOREACH_PTR (&EG(regular_list), resource) {
        zend_hash_index_add_empty_element(&state.streams, descriptor_of(resource));
    }
    ZEND_HASH_FOREACH_END();
    php_scope_each_descriptor(drop_unless_own, &state);
    close(state.null);
    zend_hash_destroy(&state.seen);
    zend_hash_destroy(&state.kept);
    zend_hash_destroy(&state.streams);
}

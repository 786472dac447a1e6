/* A child that kept them would hold other requests' locks, and keep their clients waiting for the
 * end of a response. They become /dev/null, as closing them would let the numbers be used again. */
#include "pcntl_descriptors.h"

#include "../user_streams.h"
#include "own_resources.h"
#include "standard_children.h"

#include "php_network.h"

#include <fcntl.h>
#include <sys/stat.h>

typedef struct survey {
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
        stream->ops->cast && !php_scope_is_user_stream(stream) &&
        !php_stream_is(stream, PHP_STREAM_IS_TEMP)) {
        stream->ops->cast(stream, PHP_STREAM_AS_FD_FOR_SELECT, (void **)&descriptor);
    }
    return descriptor;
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

static void list_descriptors(HashTable *descriptors, HashTable *resources)
{
    const zend_resource *resource = NULL;
    zend_hash_init(descriptors, 0, NULL, NULL, true);
    ZEND_HASH_FOREACH_PTR (resources, resource) {
        zend_hash_index_add_empty_element(descriptors, descriptor_of(resource));
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_drop_others_descriptors(void)
{
    survey state = {.null = open("/dev/null", O_RDWR | O_CLOEXEC)};
    HashTable own;
    php_scope_find_own_resources(&own);
    list_descriptors(&state.kept, &own);
    list_descriptors(&state.streams, &EG(regular_list));
    php_scope_each_descriptor(drop_unless_own, &state);
    close(state.null);
    zend_hash_destroy(&own);
    zend_hash_destroy(&state.kept);
    zend_hash_destroy(&state.streams);
}

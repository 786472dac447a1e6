#include "makers.h"

#include "client/safe_points.h"
#include "request_state.h"

/* One stays behind if no destructor runs, so it names the class that it is for. */
typedef struct note {
    php_scope_maker maker;
    const zend_class_entry *class;
} note;

static PHP_SCOPE_PER_THREAD note *notes; /* by object handle */
static PHP_SCOPE_PER_THREAD uint32_t capacity;
static PHP_SCOPE_PER_THREAD HashTable running; /* requests that have made any, by number */
static PHP_SCOPE_PER_THREAD zend_ulong last_listed;
PHP_SCOPE_PER_THREAD zend_ulong (*php_scope_maker_instance_template)(void);
#define notes PHP_SCOPE_THREAD_COPY(notes)
#define capacity PHP_SCOPE_THREAD_COPY(capacity)
#define running PHP_SCOPE_THREAD_COPY(running)
#define last_listed PHP_SCOPE_THREAD_COPY(last_listed)

php_scope_maker php_scope_current_maker(void)
{
    return (php_scope_maker){
        .is_known = true,
        .request = php_scope_current_request ? php_scope_current_request->number : 0,
        .instance = php_scope_maker_instance ? php_scope_maker_instance() : 0,
    };
}

php_scope_request *php_scope_request_of_maker(php_scope_maker maker)
{
    return zend_hash_index_find_ptr(&running, maker.request);
}

php_scope_maker php_scope_list_current_maker(void)
{
    php_scope_maker maker = php_scope_current_maker();
    php_scope_request *request = php_scope_current_request;
    if (request && maker.request != last_listed && request->phase < PHP_SCOPE_ENDED) {
        zend_hash_index_update_ptr(&running, maker.request, request);
        last_listed = maker.request;
    }
    return maker;
}

static void count_destructor(const note *noted, int change)
{
    if (!noted->class || !noted->class->destructor) {
        return;
    }
    php_scope_request *request = php_scope_current_request;
    if (!request || request->number != noted->maker.request) {
        request = php_scope_request_of_maker(noted->maker);
    }
    if (request) {
        request->destructors_due += change;
    }
}

void php_scope_note_maker(const zend_object *object)
{
    if (UNEXPECTED(object->handle >= capacity)) {
        uint32_t size = EG(objects_store).size;
        notes = safe_perealloc(notes, size, sizeof(*notes), 0, true);
        memset(notes + capacity, 0, (size - capacity) * sizeof(*notes));
        capacity = size;
    }
    note *noted = &notes[object->handle];
    count_destructor(noted, -1);
    *noted = (note){php_scope_list_current_maker(), object->ce};
    count_destructor(noted, 1);
}

static php_scope_maker maker_of(const zend_object *object)
{
    bool is_noted = object->handle < capacity && notes[object->handle].class == object->ce;
    return is_noted ? notes[object->handle].maker : (php_scope_maker){0};
}

php_scope_maker php_scope_take_maker(const zend_object *object)
{
    php_scope_maker maker = maker_of(object);
    if (maker.is_known) {
        count_destructor(&notes[object->handle], -1);
        notes[object->handle].class = NULL;
    }
    return maker;
}

static bool is_of_current_instance(zend_object *object)
{
    php_scope_maker maker = maker_of(object);
    php_scope_maker current = php_scope_current_maker();
    return maker.instance && maker.instance == current.instance;
}

static void unlist_request(php_scope_request *request)
{
    if (zend_hash_num_elements(&running)) {
        zend_hash_index_del(&running, (php_scope_maker){.request = request->number}.request);
    }
}

static bool tell_safe_points(void)
{
    php_scope_is_private_object = is_of_current_instance;
    return true;
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.end = unlist_request};
    zend_hash_init(&running, 0, NULL, NULL, true);
    php_scope_add_request_state(&kind);
}

static void forget_makers(void)
{
    if (running.nTableSize) {
        zend_hash_destroy(&running);
        running = (HashTable){0};
    }
    pefree(notes, true);
    notes = NULL;
    capacity = 0;
    last_listed = 0;
    php_scope_maker_instance = NULL;
}

const php_scope_feature php_scope_makers_feature = {
    .startup = tell_safe_points,
    .first_use = add_state,
    .post_deactivate = forget_makers,
};

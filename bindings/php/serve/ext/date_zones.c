/* php_date_parse_tzfile() keeps a copy of a zone for each way in which its name is spelled, until
 * the script ends. Objects point to these copies without counting. */
#include "../request_state.h"

#include "ext/date/php_date.h"

enum { TOLERATED = 32 };
/* Trimming looks at every object, so the more there are, the more zones must be new. A zone takes
 * far less memory than this many objects. */
enum { OBJECTS_FOR_A_ZONE = 256 };

static PHP_SCOPE_PER_THREAD zend_date_globals *globals;
static PHP_SCOPE_PER_THREAD uint32_t kept_count;
#define globals PHP_SCOPE_THREAD_COPY(globals)
#define kept_count PHP_SCOPE_THREAD_COPY(kept_count)

static void note_zone(HashTable *used, const timelib_tzinfo *zone)
{
    zend_hash_index_add_empty_element(used, (uintptr_t)zone);
}

static void note_time(HashTable *used, const timelib_time *time)
{
    if (time && time->tz_info) {
        note_zone(used, time->tz_info);
    }
}

static void note_object(HashTable *used, zend_object *object)
{
    if (!object->handlers->offset) {
        return;
    }
    if (instanceof_function(object->ce, php_date_get_interface_ce())) {
        note_time(used, php_date_obj_from_obj(object)->time);
    } else if (instanceof_function(object->ce, php_date_get_timezone_ce())) {
        note_zone(used, php_timezone_obj_from_obj(object)->tzi.tz);
    } else if (instanceof_function(object->ce, php_date_get_period_ce())) {
        const php_period_obj *period = php_period_obj_from_obj(object);
        note_time(used, period->start);
        note_time(used, period->current);
        note_time(used, period->end);
    }
}

static int remove_if_unused(zval *entry, void *used)
{
    return zend_hash_index_exists(used, (uintptr_t)Z_PTR_P(entry)) ? ZEND_HASH_APPLY_KEEP
                                                                   : ZEND_HASH_APPLY_REMOVE;
}

static void trim_cache(void)
{
    HashTable *cache = globals->tzcache;
    uint32_t tolerated = TOLERATED + kept_count / 4 + EG(objects_store).top / OBJECTS_FOR_A_ZONE;
    if (EXPECTED(!cache || zend_hash_num_elements(cache) < kept_count + tolerated)) {
        return;
    }
    HashTable used;
    zend_hash_init(&used, 0, NULL, NULL, true);
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && !(OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED)) {
            note_object(&used, object);
        }
    }
    zend_hash_apply_with_argument(cache, remove_if_unused, &used);
    zend_hash_destroy(&used);
    kept_count = zend_hash_num_elements(cache);
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.between = trim_cache};
    globals = php_scope_module_globals(php_scope_module("date"));
    kept_count = 0;
    php_scope_add_request_state(&kind);
}

const php_scope_feature php_scope_ext_date_zones_feature = {.first_use = add_state};

/* At the end of a script PHP calls destructors while the statics are still there. To do the same,
 * the collector is shown an object that claims the record's references and that only refers to
 * itself. zend_gc_collect_cycles() then calls the destructors of all that it alone reaches. As it
 * has a destructor too, none of that is freed, and after that it claims nothing. */
#include "destruction.h"

#include "pacing.h"
#include "record.h"

typedef struct claimant {
    php_scope_record *record; /* NULL once it has been destructed */
    zend_object std;
} claimant;

static PHP_SCOPE_PER_THREAD zend_object_handlers claimant_handlers;
#define claimant_handlers PHP_SCOPE_THREAD_COPY(claimant_handlers)

static claimant *claimant_of(zend_object *object)
{
    return (claimant *)((char *)object - offsetof(claimant, std));
}

static HashTable *report_claims(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    if (claimant_of(object)->record) {
        zend_get_gc_buffer_add_obj(buffer, object);
        php_scope_report_record(claimant_of(object)->record, buffer);
    }
    zend_get_gc_buffer_use(buffer, table, count);
    return NULL;
}

static void give_up_claims(zend_object *object)
{
    claimant_of(object)->record = NULL;
}

static void call_destructors(php_scope_record *record)
{
    claimant_handlers = std_object_handlers;
    claimant_handlers.offset = offsetof(claimant, std);
    claimant_handlers.get_gc = report_claims;
    claimant_handlers.dtor_obj = give_up_claims;

    claimant *own = zend_object_alloc(sizeof(*own), zend_standard_class_def);
    own->record = record;
    zend_object_std_init(&own->std, zend_standard_class_def);
    own->std.handlers = &claimant_handlers;
    gc_check_possible_root((zend_refcounted *)&own->std);
    php_scope_collect_closed();
    own->record = NULL;
    OBJ_RELEASE(&own->std);
}

void php_scope_destruct_live_record(void)
{
    if (!php_scope_live_record()) {
        return;
    }
    bool collects = php_scope_should_collect_closed();
    if (collects) {
        call_destructors(php_scope_live_record());
    }
    php_scope_empty_live_record();
    if (collects) {
        php_scope_collect_closed();
    }
}

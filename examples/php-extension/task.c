/* A member with no stack: the extension says when it runs. */
#include "example.h"

typedef struct task {
    scope_member_t *member;
    zval callback;
    zend_object std;
} task;

static zend_object_handlers handlers;

static task *task_of(zend_object *object)
{
    return (task *)((char *)object - offsetof(task, std));
}

static zend_object *create_task(zend_class_entry *ce)
{
    task *self = zend_object_alloc(sizeof(*self), ce);
    self->member = example_scopes->join(example_scopes->current());
    zend_object_std_init(&self->std, ce);
    self->std.handlers = &handlers;
    return &self->std;
}

static void free_task(zend_object *object)
{
    zend_object_std_dtor(object);
    zval_ptr_dtor(&task_of(object)->callback);
    example_scopes->leave(task_of(object)->member);
}

static HashTable *get_task_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_zval(buffer, &task_of(object)->callback);
    example_scopes->report(task_of(object)->member, buffer);
    zend_get_gc_buffer_use(buffer, table, count);
    return NULL;
}

void example_init_task(zend_class_entry *ce)
{
    ce->create_object = create_task;
    handlers = std_object_handlers;
    handlers.offset = offsetof(task, std);
    handlers.clone_obj = NULL;
    handlers.free_obj = free_task;
    handlers.get_gc = get_task_gc;
}

ZEND_METHOD(ScopeExample_Task, __construct)
{
    (void)return_value;
    example_take_closure(execute_data, &task_of(Z_OBJ_P(ZEND_THIS))->callback);
}

ZEND_METHOD(ScopeExample_Task, run)
{
    ZEND_PARSE_PARAMETERS_NONE();
    task *self = task_of(Z_OBJ_P(ZEND_THIS));
    if (example_check(example_scopes->resume(self->member))) {
        call_user_function(NULL, NULL, &self->callback, return_value, 0, NULL);
        example_check(example_scopes->suspend(self->member));
    }
    if (Z_ISREF_P(return_value)) {
        zend_unwrap_reference(return_value);
    }
}

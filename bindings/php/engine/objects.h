/* The engine's objects and strings. */
#ifndef PHP_SCOPE_ENGINE_OBJECTS_H
#define PHP_SCOPE_ENGINE_OBJECTS_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Passes a short-lived instance of `ce` to `inspect`, and returns its answer. */
bool php_scope_inspect_instance(zend_class_entry *ce, bool (*inspect)(zend_object *sample));
/* False if the engine's allocation shows that `object` is not of that size. */
bool php_scope_has_size(zend_object *object, size_t size);
/* Where a Reflection object keeps the closure or generator that it reflects. */
zval *php_scope_reflected(zend_object *reflector);
/* The `compare` of a class without properties, any two objects of which would be equal. */
int php_scope_compare_identities(zval *left, zval *right);
/* zend_fiber_object_gc() reports a symbol table once for each frame that has it, as an included
 * file and its includer do, and the collector takes live values for garbage. Call round it. */
void php_scope_set_shared_symbols_hidden(zend_execute_data *frame, bool is_hidden);
/* Call before destroying a table that zend_weakrefs_hash_add() has filled. */
void php_scope_empty_weak_table(HashTable *table);
/* The collector's buffer, holding what a wrapped get_gc has just returned. */
zend_get_gc_buffer *php_scope_continue_gc(zval *table, int count);

/* zend_object_std_init(), inline while a handle is free. Property guards must be zeroed already. */
static zend_always_inline void php_scope_object_init(zend_object *object, zend_class_entry *ce,
                                                     const zend_object_handlers *handlers)
{
    int handle = EG(objects_store).free_list_head;
    if (EXPECTED(handle != -1 && !(EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE))) {
        zend_object **bucket = &EG(objects_store).object_buckets[handle];
        EG(objects_store).free_list_head = (int)GET_OBJ_BUCKET_NUMBER(*bucket);
        *bucket = object;
        object->gc = (zend_refcounted_h){1, {GC_OBJECT}};
        object->handle = handle;
#if PHP_VERSION_ID >= 80400
        object->extra_flags = 0;
#endif
        object->ce = ce;
        object->properties = NULL;
    } else {
        zend_object_std_init(object, ce);
    }
    object->handlers = handlers;
}

/* zend_object_std_dtor() has nothing to do for most objects of a class without properties. */
static zend_always_inline void php_scope_object_dtor(zend_object *object)
{
    if (UNEXPECTED(object->properties || (GC_FLAGS(object) & IS_OBJ_WEAKLY_REFERENCED))) {
        zend_object_std_dtor(object);
    }
}

static zend_always_inline void php_scope_release_string(zend_string **string)
{
    if (*string) {
        zend_string_release(*string);
        *string = NULL;
    }
}

static zend_always_inline void php_scope_release_array(zend_array **holder)
{
    zend_array *array = *holder;
    if (array) {
        *holder = NULL;
        zend_array_release(array);
    }
}

/* For a table by address. PHP hashes an integer by its low bits, which alignment leaves zero. */
static zend_always_inline zend_ulong php_scope_key_of(const void *address)
{
    return (uintptr_t)address / sizeof(void *);
}

/* The old value goes last, since its destructor may look at `place`. */
static inline void php_scope_replace_value(zval *place, const zval *replacement)
{
    zval old;
    ZVAL_COPY_VALUE(&old, place);
    ZVAL_COPY(place, replacement);
    if (Z_REFCOUNTED(old)) {
        zval_ptr_dtor(&old);
    }
}

/* For a constant, aligned size. Compilers turn such a memset() into a slow `rep stos`. */
static zend_always_inline void php_scope_clear(void *memory, size_t size)
{
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += 64) {
        memset((char *)memory + done, 0, MIN(size - done, 64));
    }
}

static zend_always_inline void php_scope_release_object(zend_object **holder)
{
    zend_object *object = *holder;
    if (object) {
        *holder = NULL;
        OBJ_RELEASE(object);
    }
}

/* Takes `value` out before its destructor can run. */
static inline void php_scope_release_value(zval *value, uint8_t empty_type)
{
    zval old;
    ZVAL_COPY_VALUE(&old, value);
    Z_TYPE_INFO_P(value) = empty_type;
    zval_ptr_dtor(&old);
}

/* NULL unless `context` is a Fiber's. */
static zend_always_inline zend_fiber *php_scope_fiber_of_context(zend_fiber_context *context)
{
    return context->kind == zend_ce_fiber ? zend_fiber_from_context(context) : NULL;
}

/* NULL unless `frame` is a generator's. */
static zend_always_inline zend_generator *
php_scope_generator_of_frame(const zend_execute_data *frame)
{
    return ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR ? (zend_generator *)frame->return_value
                                                       : NULL;
}

/* Whether it is the fiber of gc_create_destructor_fiber(), which nobody else can resume. */
static zend_always_inline bool php_scope_is_collector(const zend_fiber *fiber)
{
    /* Any other has a callable, which zend_fiber_execute() only marks as undefined. */
    return !Z_PTR(fiber->fci.function_name);
}

#pragma GCC visibility pop

#endif

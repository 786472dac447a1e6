/* A cancelled generator gets an iterator in its `values`. zend_generator_resume() asks that first,
 * in the generator's frame, so the iterator throws there and no other step has a test to make. */
#include "cancellation.h"

#include "../engine/empty_iterator.h"
#include "../engine/exceptions.h"

#include "zend_exceptions.h"

typedef struct notice {
    zend_object_iterator iterator; /* its `data` is what was in `values` */
    zend_generator *generator;
    bool was_running;
    bool is_due;
} notice;

PHP_SCOPE_PER_THREAD uint32_t php_scope_running_generators_to_tell_template;

static zend_object *new_cancelled(const zend_generator *generator)
{
    return php_scope_new_cancelled(scope_member_scope(php_scope_member_of(&generator->std)),
                                   generator->execute_data);
}

/* The engine destroys it when the generator goes on, with or without an exception, or is closed. */
static void tell_generator(zend_object_iterator *iterator)
{
    const notice *own = (notice *)iterator;
    php_scope_running_generators_to_tell -= own->was_running;
    zval_ptr_dtor(&iterator->data);
    if (!own->is_due || !EG(current_execute_data) ||
        EG(current_execute_data) != own->generator->execute_data) {
        return;
    }
    zend_object *other = EG(exception);
    if (!other) {
        zend_throw_exception_internal(new_cancelled(own->generator));
    } else if (!php_scope_is_throwing_cancelled() &&
               instanceof_function(other->ce, zend_ce_throwable)) {
        EG(exception) = new_cancelled(own->generator);
        OBJ_RELEASE(other);
    }
}

/* zend_generator_update_current() may have thrown, for a delegate that was aborted. PHP 8.2's
 * zend_generator_resume() would blame that on the opline before, and free its result again. So it
 * is taken back, for the Cancelled that replaces it anyway. */
static php_scope_iterator_result take_back_exception(zend_object_iterator *iterator)
{
    zend_execute_data *frame = ((notice *)iterator)->generator->execute_data;
    if (EG(exception) && EG(exception)->ce == zend_ce_ClosedGeneratorException) {
        /* Later versions of zend_generator_get_next_delegated_value() have stepped back. */
        frame->opline = EG(opline_before_exception) + (frame->opline == EG(exception_op));
        OBJ_RELEASE(php_scope_take_exception());
    }
    return FAILURE;
}

static const zend_object_iterator_funcs notice_functions = {
    .dtor = tell_generator, .valid = take_back_exception, .get_gc = php_scope_report_iterator_data};

static notice *notice_of(const zend_generator *generator)
{
    notice *own =
        Z_TYPE(generator->values) == IS_OBJECT ? (notice *)Z_OBJ(generator->values) : NULL;
    return own && own->iterator.funcs == &notice_functions ? own : NULL;
}

void php_scope_cancel_generator(zend_generator *generator)
{
    if (!generator->execute_data || (generator->flags & ZEND_GENERATOR_FORCED_CLOSE)) {
        return;
    }
    notice *own = php_scope_new_empty_iterator(sizeof(*own), &notice_functions);
    ZVAL_COPY_VALUE(&own->iterator.data, &generator->values);
    own->generator = generator;
    own->was_running = generator->flags & ZEND_GENERATOR_CURRENTLY_RUNNING;
    own->is_due = true;
    php_scope_running_generators_to_tell += own->was_running;
    ZVAL_OBJ(&generator->values, &own->iterator.std);
}

bool php_scope_take_generator_cancellation(zend_generator *generator)
{
    notice *own = notice_of(generator);
    if (own) {
        own->is_due = false;
        ZVAL_COPY_VALUE(&generator->values, &own->iterator.data);
        ZVAL_UNDEF(&own->iterator.data);
        zend_iterator_dtor(&own->iterator);
    }
    return own;
}

zval *php_scope_generator_values(zend_generator *generator)
{
    notice *own = notice_of(generator);
    return own ? &own->iterator.data : &generator->values;
}

#include "output.h"

static php_output_handler *top_of(const zend_output_globals *output)
{
    php_output_handler **top = zend_stack_top(&output->handlers);
    return top ? *top : NULL;
}

void php_scope_init_output_stack(zend_output_globals *output)
{
    zend_stack_init(&output->handlers, sizeof(php_output_handler *));
    output->active = NULL;
    output->running = NULL;
}

void php_scope_free_output_stack(zend_output_globals *output)
{
    /* Freeing a handler can run a destructor. */
    zend_stack handlers = output->handlers;
    php_scope_init_output_stack(output);
    for (int level = handlers.top; level-- > 0;) {
        php_output_handler_free((php_output_handler **)handlers.elements + level);
    }
    zend_stack_destroy(&handlers);
}

void php_scope_swap_output_stacks(zend_output_globals *one, zend_output_globals *other)
{
    zend_output_globals was = *one;
    one->handlers = other->handlers;
    one->active = other->active;
    one->running = other->running;
    other->handlers = was.handlers;
    other->active = was.active;
    other->running = was.running;
}

bool php_scope_is_output_busy(const zend_output_globals *output)
{
    return output->running || output->active != top_of(output);
}

void php_scope_move_output_handlers(zend_output_globals *from, int first, zend_output_globals *to)
{
    for (int level = first; level < from->handlers.top; level++) {
        php_output_handler *handler = ((php_output_handler **)from->handlers.elements)[level];
        /* As php_output_handler_start(). */
        handler->level = to->handlers.top;
        zend_stack_push(&to->handlers, &handler);
    }
    from->handlers.top = MIN(from->handlers.top, first);
    from->active = top_of(from);
    to->active = top_of(to);
}

/* The buffer that `output_buffering` asks for. Making and freeing it would be a twelfth of a small
 * request, so one that ends as it began is kept for the next. */
#include "sapi.h"

static PHP_SCOPE_PER_THREAD struct {
    php_output_handler fresh; /* as php_output_start_user() made the last one */
    php_output_handler *spare;
} kept;
#define kept PHP_SCOPE_THREAD_COPY(kept)

void php_scope_drop_spare_buffer(void)
{
    php_output_handler_free(&kept.spare);
}

void php_scope_start_default_buffer(size_t chunk_size)
{
    php_output_handler *buffer = kept.spare;
    if (buffer && buffer->size == chunk_size) {
        kept.spare = NULL;
        buffer->level = zend_stack_push(&OG(handlers), (void *)&buffer);
        OG(active) = buffer;
    } else if (php_output_start_user(NULL, chunk_size, PHP_OUTPUT_HANDLER_STDFLAGS) == SUCCESS) {
        php_scope_drop_spare_buffer();
        kept.fresh = *OG(active);
    }
}

static bool is_like_fresh(const php_output_handler *buffer)
{
    return buffer->func.internal == kept.fresh.func.internal && buffer->size == kept.fresh.size &&
           buffer->buffer.size == kept.fresh.buffer.size &&
           !(buffer->flags & PHP_OUTPUT_HANDLER_DISABLED);
}

/* What php_output_stack_pop() comes to for PHP's default handler, which passes its bytes on. */
bool php_scope_end_default_buffer(void)
{
    php_output_handler *buffer = OG(active);
    if (OG(handlers).top != 1 || !is_like_fresh(buffer)) {
        return false;
    }
    OG(handlers).top = 0;
    OG(active) = NULL;
    php_output_write(buffer->buffer.data, buffer->buffer.used);
    buffer->buffer.used = 0;
    buffer->flags = kept.fresh.flags;
    if (kept.spare) {
        php_output_handler_free(&buffer);
    } else {
        kept.spare = buffer;
    }
    return true;
}

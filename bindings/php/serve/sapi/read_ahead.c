/* PHP reads the body of a POST before the handler, and any other as the script asks for it. That
 * could be anywhere, and Exchange::read() may suspend, so the others are read beforehand too.
 * What is too long for that may be read only where suspending is safe. */
#include "sapi.h"

#include "../../state/swoole.h"
#include "../client/backlog.h"
#include "../client/exchange.h"
#include "../client/safe_points.h"

static bool has_method(const char *method)
{
    return strcmp(SG(request_info).request_method, method) == 0;
}

/* From HTTP/2 on, a body needs neither a length nor a coding. */
static bool has_frames(const php_scope_request *request)
{
    const zval *protocol = PHP_SCOPE_VARIABLE(request, SERVER_PROTOCOL);
    size_t major = strlen("HTTP/");
    return protocol && Z_STRLEN_P(protocol) > major && Z_STRVAL_P(protocol)[major] >= '2';
}

static bool may_have_body(const php_scope_request *request)
{
    if (request->unread != ZEND_LONG_MAX) {
        return request->unread;
    }
    return !(has_method("GET") || has_method("HEAD")) ||
           PHP_SCOPE_VARIABLE(request, HTTP_TRANSFER_ENCODING) || has_frames(request);
}

static bool is_streamed_by_choice(const php_scope_request *request)
{
    return !PG(enable_post_data_reading) || php_scope_exchange_is_streaming(request);
}

static bool should_read_ahead(const php_scope_request *request, zend_long limit)
{
    return may_have_body(request) && SG(request_info).content_length <= limit &&
           !has_method("POST") && request->exchange && !is_streamed_by_choice(request);
}

/* Returns the piece's size, which is 0 at the end of the body and after a failure. */
static size_t keep_piece(php_scope_request *request, zend_long most)
{
    zend_string *piece = php_scope_exchange_read(request, MIN(SAPI_POST_BLOCK_SIZE, (size_t)most));
    size_t size = piece ? ZSTR_LEN(piece) : 0;
    if (size &&
        !php_scope_backlog_store(&request->ahead, ZSTR_VAL(piece), size, SAPI_POST_BLOCK_SIZE)) {
        php_scope_fail_with_error(request, "Cannot write the request body to a temporary file");
        size = 0;
    }
    php_scope_release_string(&piece);
    return size;
}

void php_scope_read_ahead(php_scope_request *request)
{
    zend_long limit = SG(post_max_size) > 0 ? SG(post_max_size) : ZEND_LONG_MAX;
    if (EXPECTED(!should_read_ahead(request, limit))) {
        return;
    }
    /* One byte more tells whether a body without a length ends at the limit. */
    zend_long wanted = request->unread > limit ? limit + 1 : request->unread;
    for (zend_long kept = 0; kept < wanted;) {
        size_t size = keep_piece(request, wanted - kept);
        if (!size) {
            request->unread = kept;
            return;
        }
        kept += (zend_long)size;
    }
}

/* The innermost call is the one that reads, which has asked for the bytes. */
static bool accept_reader(const zend_execute_data *frame)
{
    (void)frame;
    return true;
}

static bool could_suspend_in_read(const php_scope_request *request, size_t length)
{
    size_t kept = php_scope_backlog_size(&request->ahead);
    return kept < length && (zend_long)kept < request->unread && request->exchange &&
           (EG(active_fiber) || php_scope_is_in_coroutine()) && php_scope_can_suspend();
}

bool php_scope_may_read_here(const php_scope_request *request, size_t length)
{
    if (PG(during_request_startup) || !could_suspend_in_read(request, length) ||
        is_streamed_by_choice(request) || php_scope_may_suspend_unasked(request, accept_reader)) {
        return true;
    }
    if (may_have_body(request)) {
        zend_throw_error(NULL, "Cannot suspend here to wait for a request body that was not read "
                               "ahead, such as one longer than post_max_size");
    }
    return false;
}

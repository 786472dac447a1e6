/* PHP reads the body of a POST before the handler, and any other as the script asks for it. That
 * could be anywhere, and Exchange::read() may suspend, so the others are read beforehand too. */
#include "sapi.h"

#include "../client/backlog.h"
#include "../client/exchange.h"

static bool has_method(const char *method)
{
    return strcmp(SG(request_info).request_method, method) == 0;
}

/* HTTP/2 frames a body with neither a length nor a coding, but a GET with one is unheard of. */
static bool may_have_body(const php_scope_request *request)
{
    if (request->unread != ZEND_LONG_MAX) {
        return request->unread;
    }
    return !(has_method("GET") || has_method("HEAD")) ||
           PHP_SCOPE_VARIABLE(request, HTTP_TRANSFER_ENCODING);
}

static bool should_read_ahead(const php_scope_request *request, zend_long limit)
{
    return may_have_body(request) && SG(request_info).content_length <= limit &&
           !has_method("POST") && PG(enable_post_data_reading) && request->exchange &&
           !php_scope_exchange_is_streaming(request);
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

/* post_max_size, for a form that came without a length. As with one, a longer form is dropped
 * whole: PHP alone would parse its start, or all of it if it is multipart. */
#include "sapi.h"

#include "../../state/filter.h"

#include "rfc1867.h"
#include "zend_exceptions.h"

#define TOO_LONG "POST data exceeds the limit of " ZEND_LONG_FMT " bytes"

static zend_long current_limit(void)
{
#if PHP_SCOPE_HAS_PARSE_BODY_OPTIONS
    return REQUEST_PARSE_BODY_OPTION_GET(post_max_size, SG(post_max_size));
#else
    return SG(post_max_size);
#endif
}

/* sapi_read_standard_form_data() stops, and warns, by itself. */
static bool is_multipart(void)
{
    return SG(request_info).post_entry && !SG(request_info).post_entry->post_reader;
}

size_t php_scope_limit_form(php_scope_request *request, size_t length)
{
    zend_long limit = current_limit();
    if (EXPECTED(limit <= 0 || SG(read_post_bytes) + (int64_t)length <= limit)) {
        return length;
    }
    request->passed_limit = limit;
    if (!is_multipart()) {
        return length;
    }
    request->unread = 0;
    return 0;
}

static void empty_input(int track)
{
    zval_ptr_dtor(&PG(http_globals)[track]);
    array_init(&PG(http_globals)[track]);
}

void php_scope_discard_long_form(php_scope_request *request)
{
    if (is_multipart()) {
        zend_error(E_WARNING, "PHP Request Startup: " TOO_LONG, request->passed_limit);
    }
    request->passed_limit = 0;
    if (SG(rfc1867_uploaded_files)) {
        destroy_uploaded_files_hash();
    }
    empty_input(TRACK_VARS_FILES);
    empty_input(TRACK_VARS_POST);
    php_scope_filter_forget_post();
    zval *post = &PG(http_globals)[TRACK_VARS_POST];
    Z_ADDREF_P(post);
    zend_hash_str_update(&EG(symbol_table), ZEND_STRL("_POST"), post);
}

void php_scope_refuse_long_form(php_scope_request *request, zval *result)
{
    zend_long limit = request->passed_limit;
    request->passed_limit = 0;
    zval_ptr_dtor(result);
    ZVAL_NULL(result);
    zend_throw_exception_ex(php_scope_find_class("requestparsebodyexception"), 0, TOO_LONG, limit);
}

/* Upload progress, for request bodies that are parsed while scopes are in use. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "SAPI.h"
#include "rfc1867.h"
#include "zend_smart_str.h"

static __typeof__(php_rfc1867_callback) engine_callback;

static bool can_track_progress(void)
{
    if (!PS(rfc1867_enabled) || php_scope_current() == php_scope_root() ||
        php_scope_is_parsing_on_demand() || !php_scope_session_claim()) {
        return false;
    }
    /* Under a SAPI, too, no user handler is ever asked to store progress. */
    return PS(mod) != php_scope_ext_session.user && PS(session_status) == php_session_none &&
           !PS(id) && Z_ISUNDEF(PS(http_session_vars));
}

static int call_without_progress(unsigned int event, void *data, void **extra)
{
    bool enabled = PS(rfc1867_enabled);
    PS(rfc1867_enabled) = false;
    int result = engine_callback(event, data, extra);
    PS(rfc1867_enabled) = enabled;
    return result;
}

/* Newer ext/session tracks only uploads that come before the modules are activated. The flag moves
 * with the session if the call waits for a lock. */
static int call_as_at_startup(unsigned int event, void *data, void **extra)
{
    volatile int result = FAILURE;
    PG(modules_activated) = false;
    zend_try
    {
        result = engine_callback(event, data, extra);
    }
    zend_catch
    {
        PG(modules_activated) = true;
        zend_bailout();
    }
    zend_end_try();
    PG(modules_activated) = true;
    return result;
}

/* At the first file ext/session looks its module up afresh, which loses the guard, and stores the
 * progress at once unless fewer than zero bytes are in. The file's first data stores it instead. */
static int start_first_file(const multipart_event_file_start *event, void **extra)
{
    multipart_event_file_start early = *event;
    early.post_bytes_processed = (size_t)-1;
    const ps_module *guarded = PS(mod);
    int result = call_as_at_startup(MULTIPART_EVENT_FILE_START, &early, extra);
    PS(mod) = guarded;
    return result;
}

static __typeof__(engine_callback(0, NULL, NULL)) track_progress(unsigned int event, void *data,
                                                                 void **extra)
{
    if (!php_scope_idle_session) {
        return engine_callback(event, data, extra);
    }
    const php_session_rfc1867_progress *progress = PS(rfc1867_progress);
    if (event == MULTIPART_EVENT_START ? !can_track_progress() : !progress) {
        return call_without_progress(event, data, extra);
    }
    if (event == MULTIPART_EVENT_FILE_START && progress->key.s && !Z_ISUNDEF(progress->sid) &&
        Z_ISUNDEF(progress->data)) {
        return start_first_file(data, extra);
    }
    int result = call_as_at_startup(event, data, extra);
    php_scope_session_settle(php_scope_session_peek());
    return result;
}

void php_scope_session_free_progress(php_session_rfc1867_progress *progress)
{
    if (progress) {
        zval_ptr_dtor(&progress->data);
        zval_ptr_dtor(&progress->sid);
        smart_str_free(&progress->key);
        efree(progress);
    }
}

void php_scope_session_wrap_uploads(void)
{
    engine_callback = php_rfc1867_callback;
    php_rfc1867_callback = track_progress;
}

void php_scope_session_unwrap_uploads(void)
{
    php_rfc1867_callback = engine_callback;
}

#endif

/* The two ways in which a session id reaches a page: the SID constant and the URL rewriter. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "ext/standard/basic_functions.h"

PHP_SCOPE_PER_THREAD zval *php_scope_sid_template;

static PHP_SCOPE_PER_THREAD bool stopped_substitution;
static PHP_SCOPE_PER_THREAD php_output_handler_context_func_t engine_rewrite;
#define stopped_substitution PHP_SCOPE_THREAD_COPY(stopped_substitution)
#define engine_rewrite PHP_SCOPE_THREAD_COPY(engine_rewrite)

/* ext/session defines it at the first start, and then overwrites its value. */
void php_scope_session_find_sid(void)
{
    zend_constant *sid = zend_hash_str_find_ptr(EG(zend_constants), ZEND_STRL("SID"));
    if (!sid || (ZEND_CONSTANT_MODULE_NUMBER(sid) == PHP_USER_CONSTANT &&
                 Z_ISUNDEF(PS(http_session_vars)))) {
        return;
    }
    php_scope_sid = &sid->value;
    /* Or the compiler would write one scope's id into code that all of them run. */
    if (!(ZEND_CONSTANT_FLAGS(sid) & CONST_DEPRECATED)) {
        stopped_substitution = !(CG(compiler_options) & ZEND_COMPILE_NO_CONSTANT_SUBSTITUTION);
        CG(compiler_options) |= ZEND_COMPILE_NO_CONSTANT_SUBSTITUTION;
    }
}

void php_scope_session_forget_sid(void)
{
    if (stopped_substitution) {
        CG(compiler_options) &= ~ZEND_COMPILE_NO_CONSTANT_SUBSTITUTION;
    }
    stopped_substitution = false;
    php_scope_sid = NULL;
}

static bool has_cookie(const char *name)
{
    const zval *cookies = zend_hash_str_find_deref(&EG(symbol_table), ZEND_STRL("_COOKIE"));
    return PS(use_cookies) && cookies && Z_TYPE_P(cookies) == IS_ARRAY &&
           zend_hash_str_exists(Z_ARRVAL_P(cookies), name, strlen(name));
}

/* The rewriter remembers the id of the last session to start, in whichever scope. */
static php_scope_output_result rewrite_with_own_id(void **context, php_output_context *output)
{
    if (php_scope_ps && BG(url_adapt_session_ex).active) {
        const char *name = INI_STR("session.name");
        php_url_scanner_reset_session_vars();
        /* As in stock PHP, it outlasts session_destroy(). */
        const session_state *state = php_scope_idle_session ? php_scope_session_peek() : NULL;
        const zend_string *id = state && !PS(id) ? state->last_id : PS(id);
        if (id && PS(use_trans_sid) && !PS(use_only_cookies) && !has_cookie(name)) {
            php_url_scanner_add_session_var(name, strlen(name), ZSTR_VAL(id), ZSTR_LEN(id), true);
        }
    }
    return engine_rewrite(context, output);
}

void php_scope_session_watch_output(session_state *state)
{
    if (!php_scope_sid) {
        php_scope_session_find_sid();
    }
    if (!BG(url_adapt_session_ex).active) {
        return;
    }
    if (PS(id)) {
        php_scope_release_string(&state->last_id);
        state->last_id = zend_string_copy(PS(id));
    }
    php_output_handler **handlers = zend_stack_base(&OG(handlers));
    for (int i = 0; i < zend_stack_count(&OG(handlers)); i++) {
        php_output_handler *handler = handlers[i];
        if (!(handler->flags & PHP_OUTPUT_HANDLER_USER) &&
            handler->func.internal != rewrite_with_own_id &&
            zend_string_equals_literal(handler->name, "URL-Rewriter")) {
            engine_rewrite = handler->func.internal;
            handler->func.internal = rewrite_with_own_id;
        }
    }
}

#endif

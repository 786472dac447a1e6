/* Sessions: the storage modules that talk to a server, and save handlers that use a connection. */
#include "../../../session/session.h"
#include "kinds.h"

/* Each scope has its own. */
static bool uses_session_alone(php_scope_call_guard *guard)
{
    guard->object = guard->object ? guard->object : php_scope_object_of(php_scope_current());
    return php_scope_uses_turn(guard, php_scope_key_of(guard->object));
}

/* Its module may borrow the application's persistent connection. */
static bool uses_session(php_scope_call_guard *guard)
{
    return uses_session_alone(guard) && php_scope_uses_persistent(guard);
}

PHP_SCOPE_DEFINE_RULE(using_session, .uses = uses_session, .has_driver = true,
                      .avoids_select = true)

/* The request is ending, and must not wait for the fibers that it is about to cancel. */
static const php_scope_rule closing = {
    .uses = uses_session_alone, .has_driver = true, .avoids_select = true};

/* A session that another fiber is in the middle of is left for its scope's end. */
static void work_in_turn(void (*body)(void *argument), void *argument)
{
    if (!php_scope_guards_are_on) {
        body(argument);
    } else if (!php_scope_is_busy(php_scope_key_of(php_scope_object_of(php_scope_current())))) {
        php_scope_run_under(&closing, NULL, body, argument);
    }
}

bool php_scope_guard_session(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(NULL,
                         "session_start session_write_close session_commit session_abort "
                         "session_reset session_destroy session_regenerate_id session_create_id "
                         "session_gc",
                         using_session);
    php_scope_list_methods(php_scope_find_class("sessionhandler"), using_session);
    php_scope_session_closing_hook = work_in_turn;
    return true;
}

/* What ext/mysqli remembers outside its connections: the last connect error, and the report mode.
 */
#include "../../engine/private/mysqli.h"
#include "../request_state.h"

static zend_object_handlers driver_handlers;
static zend_object_write_property_t engine_write_driver;
static zend_object *(*engine_create_driver)(zend_class_entry *ce);

static void destroy_error(void *state)
{
    char *message = ((engine_mysqli_error *)state)->message;
    if (message) {
        efree(message);
    }
}

static const php_scope_request_state connect_error = {
    .size = sizeof(engine_mysqli_error),
    .destroy = destroy_error,
};
static const php_scope_request_state report_mode = {.size = sizeof(zend_long)};

PHP_SCOPE_DEFINE_SETTER(mysqli_report, report_mode)

/* mysqli_driver::$report_mode is mysqli_report() by another name. */
static zval *write_driver(zend_object *driver, zend_string *name, zval *value, void **cache)
{
    php_scope_claim_state(&report_mode);
    return engine_write_driver(driver, name, value, cache);
}

static zend_object *create_driver(zend_class_entry *ce)
{
    zend_object *driver = engine_create_driver(ce);
    driver->handlers = &driver_handlers;
    return driver;
}

static bool learn_driver_handlers(zend_object *sample)
{
    driver_handlers = *sample->handlers;
    engine_write_driver = driver_handlers.write_property;
    driver_handlers.write_property = write_driver;
    return true;
}

static void add_states(void)
{
    engine_mysqli_globals *globals = php_scope_mysqli_globals();
    php_scope_add_request_state(&connect_error);
    PHP_SCOPE_MOVE_ALL(engine_mysqli_error, globals->error);
    PHP_SCOPE_WATCH(globals->error.number);
    php_scope_add_request_state(&report_mode);
    PHP_SCOPE_MOVE_ALL(zend_long, globals->report_mode);
    /* ext/mysqli lends its persistent connections by itself. */
    globals->rolls_back_when_cached = true;
}

static bool wrap_setters(void)
{
    PHP_SCOPE_WRAP_SETTER(mysqli_report, report_mode)
    zend_class_entry *driver = php_scope_find_class("mysqli_driver");
    if (driver && php_scope_inspect_instance(driver, learn_driver_handlers)) {
        engine_create_driver = driver->create_object;
        driver->create_object = create_driver;
    }
    return true;
}

const php_scope_feature php_scope_ext_mysqli_feature = {
    .module = "mysqli",
    .probe = php_scope_probe_mysqli,
    .startup = wrap_setters,
    .first_use = add_states,
};

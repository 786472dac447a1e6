/* The other ways to a stream: functions that are given one and block on it, and get_resources(). */
#include "kinds.h"

/* PHP or a driver points to it, and does not expect anyone to close it or read from it. */
static int remove_if_private(zval *resource)
{
    const php_stream *stream = php_scope_stream_in(resource);
    const php_scope_descriptor *socket =
        stream ? php_scope_find_descriptor(php_scope_socket_of(stream)) : NULL;
    bool is_private =
        stream && (!stream->__exposed || (socket && socket->use == PHP_SCOPE_DRIVER_SOCKET));
    return is_private ? ZEND_HASH_APPLY_REMOVE : ZEND_HASH_APPLY_KEEP;
}

static void hide_private_streams(php_scope_call_guard *guard, zval *result)
{
    (void)guard;
    if (Z_TYPE_P(result) == IS_ARRAY) {
        zend_hash_apply(Z_ARR_P(result), remove_if_private);
    }
}

PHP_SCOPE_DEFINE_RULE(listing, .after = hide_private_streams)
PHP_SCOPE_DEFINE_RULE(blocking, .uses = php_scope_uses_any_stream, .never_suspends = true)

static const struct {
    const char *module;
    const char *class_name; /* NULL for functions */
    const char *names;
} users[] = {
    {"bz2", NULL, "bzopen"},
    {"exif", NULL, "exif_read_data exif_thumbnail"},
    {"fileinfo", NULL, "mime_content_type"},
    {"ftp", NULL, "ftp_fget ftp_fput ftp_nb_fget ftp_nb_fput"},
    {"gd", NULL, "imageavif imagebmp imagegif imagejpeg imagepng imagewbmp imagewebp"},
    {"phar", "phar", "offsetset setstub"},
    {"phar", "phardata", "offsetset"},
    {"xmlreader", "xmlreader", "fromstream"},
    {"xmlwriter", "xmlwriter", "tostream"},
};

bool php_scope_guard_stream_users(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(NULL, "get_resources", listing);
    for (size_t i = 0; i < sizeof(users) / sizeof(users[0]); i++) {
        const char *class_name = users[i].class_name;
        if (php_scope_module(users[i].module)) {
            php_scope_list_names(class_name ? php_scope_find_class(class_name) : NULL,
                                 users[i].names, blocking);
        }
    }
    return false;
}

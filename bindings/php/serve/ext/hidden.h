/* Hidden state: small pieces of PHP's globals that most requests never touch, and that move only
 * for those that do. docs/php/request-state.md lists them. */
#ifndef PHP_SCOPE_HIDDEN_H
#define PHP_SCOPE_HIDDEN_H

#include "../sapi/sapi.h"

#include "ext/json/php_json.h"
#include "ext/pcre/php_pcre.h"
#include "ext/standard/file.h"

#pragma GCC visibility push(hidden)

/* The structures of modules that install no header. */
typedef struct php_scope_zlib_globals {
    zend_long output_compression;
    zend_long output_compression_level;
    char *output_handler;
    void *ob_gzhandler;
    zend_long output_compression_default;
    bool handler_registered;
    int compression_coding;
} php_scope_zlib_globals;

typedef struct php_scope_intl_error {
#if PHP_VERSION_ID >= 80500
    zend_string *message;
    int code;
#else
    int code;
    int owns_message;
    char *message;
#endif
} php_scope_intl_error;

/* Where other modules keep what is watched. For a module that is absent, each points to zeroes. */
typedef struct php_scope_places {
    const php_scope_zlib_globals *zlib;
    const php_scope_intl_error *intl_error;
    void *const *date_errors;
    void *const *openssl_errors;
    void *const *xml_errors;
    void *const *mb_input_encoding;
    const size_t *mb_illegal_count;
    const zend_long *mysqli_error;
    const int *xml_last_error;
    const int *posix_error;
    const int *socket_error;
    /* How many entries of EG(persistent_list) are not the current request's, or the server's. */
    uint32_t other_connections;
} php_scope_places;

extern TSRM_TLS php_scope_places php_scope_watched;

#if PHP_VERSION_ID >= 80400
#define PHP_SCOPE_HAS_HTTP_HEADERS Z_TYPE_INFO(BG(last_http_headers))
#else
#define PHP_SCOPE_HAS_HTTP_HEADERS 0
#endif

/* Pieces that are all zeroes when idle, each with what is not zero when it is in use. A switch
 * parks those in use, the server's too. */
#define PHP_SCOPE_WATCHED_PIECES(X)                                                                \
    X(STRTOK, BG(strtok_string))                                                                   \
    X(STRTOK_POSITION, BG(strtok_string))                                                          \
    X(STRTOK_LENGTH, BG(strtok_string))                                                            \
    X(SORTING, BG(user_compare_fci).size)                                                          \
    X(SERIALIZING, BG(serialize_lock) | BG(serialize).level | BG(unserialize).level)               \
    X(STAT_CACHE, (uintptr_t)BG(CurrentStatFile) | (uintptr_t)BG(CurrentLStatFile))                \
    X(HTTP_HEADERS, PHP_SCOPE_HAS_HTTP_HEADERS)                                                    \
    X(SESSION_REWRITER, BG(url_adapt_session_ex).active)                                           \
    X(OUTPUT_REWRITER, BG(url_adapt_output_ex).active)                                             \
    X(OPENING_STREAM, FG(user_stream_current_filename))                                            \
    X(WRAPPER_ERRORS, FG(wrapper_errors))                                                          \
    X(USER_INCLUDE, FG(user_stream_current_filename))                                              \
    X(JSON_ERROR, JSON_G(error_code))                                                              \
    X(PCRE_ERROR, PCRE_G(error_code))                                                              \
    X(COMPRESSION, php_scope_watched.zlib->output_compression)                                     \
    X(COMPRESSOR, php_scope_watched.zlib->ob_gzhandler)                                            \
    X(CODING,                                                                                      \
      php_scope_watched.zlib->handler_registered | php_scope_watched.zlib->compression_coding)     \
    X(INTL_ERROR, php_scope_watched.intl_error->code)                                              \
    X(DATE_ERRORS, *php_scope_watched.date_errors)                                                 \
    X(OPENSSL_ERRORS, *php_scope_watched.openssl_errors)                                           \
    X(XML_ERRORS, *php_scope_watched.xml_errors)                                                   \
    X(XML_ERROR_HANDLER, *php_scope_watched.xml_errors)                                            \
    X(XML_LAST_ERROR, *php_scope_watched.xml_last_error)                                           \
    X(MB_INPUT_ENCODING, *php_scope_watched.mb_input_encoding)                                     \
    X(MB_ILLEGAL_COUNT, *php_scope_watched.mb_illegal_count)                                       \
    X(MYSQLI_ERROR, *php_scope_watched.mysqli_error)                                               \
    X(POSIX_ERROR, *php_scope_watched.posix_error)                                                 \
    X(SOCKET_ERROR, *php_scope_watched.socket_error)                                               \
    X(CONNECTIONS, EG(persistent_list).nNumOfElements - php_scope_watched.other_connections)

/* clang-format off */
typedef enum php_scope_piece_name {
#define PHP_SCOPE_PIECE_NAME(name, in_use) PHP_SCOPE_##name,
    PHP_SCOPE_WATCHED_PIECES(PHP_SCOPE_PIECE_NAME)
    /* Pieces that a request shares with the server until it calls a function that sets them. */
    PHP_SCOPE_RANDOM_STATE, PHP_SCOPE_RANDOM_SEEDED,
    PHP_SCOPE_C_LOCALE, PHP_SCOPE_CTYPE_NAME, PHP_SCOPE_UMASK,
    PHP_SCOPE_DIRECTORY, PHP_SCOPE_SCRIPT_OWNER, PHP_SCOPE_ASSERT_CALLBACK,
    PHP_SCOPE_XML_CONTEXT, PHP_SCOPE_XML_LOADER, PHP_SCOPE_XML_LOADER_SWITCH,
    PHP_SCOPE_MB_INTERNAL, PHP_SCOPE_MB_INTERNAL_IS_SET, PHP_SCOPE_MB_OUTPUT,
    PHP_SCOPE_MB_OUTPUT_IS_SET, PHP_SCOPE_MB_DETECT_ORDER, PHP_SCOPE_MB_SUBSTITUTE,
    PHP_SCOPE_MB_CONVERTER, PHP_SCOPE_MB_REGEX,
    PHP_SCOPE_SOAP_CALL, PHP_SCOPE_SOAP_OPTIONS,
    PHP_SCOPE_MYSQLI_REPORTING, PHP_SCOPE_PGSQL_LINK,
    PHP_SCOPE_PIECE_COUNT
} php_scope_piece_name;
/* clang-format on */

#define PHP_SCOPE_PIECE(name) ((uint64_t)1 << PHP_SCOPE_##name)

/* The hooks are optional, and get the piece's bytes: in the globals, or parked. */
typedef struct php_scope_piece {
    void *live;
    size_t size;
    /* Instead of `live`, for state that is not plain memory. Cannot fail or run PHP code. */
    void (*exchange)(void *parked);
    /* Turns a bitwise copy of the server's into the request's own. If a watched piece has this,
     * requests start from the server's instead of from zeroes. With `exchange`, it fills zeroed
     * bytes with a copy of the live state. */
    void (*separate)(void *state);
    /* Mends the live state, after it has been put back. */
    void (*refresh)(void *state);
    void (*release)(void *state);
    /* Release it as the request ends, not only with its scope. `release` must leave it valid. */
    bool ends_with_request;
} php_scope_piece;

/* For a part's `first_request`. */
void php_scope_describe_piece(php_scope_piece_name name, php_scope_piece piece);
#define PHP_SCOPE_DESCRIBE(name, ...)                                                              \
    php_scope_describe_piece(PHP_SCOPE_##name, (php_scope_piece){__VA_ARGS__})
#define PHP_SCOPE_POINTER(field) .live = (void *)&(field), .size = sizeof(void *)
#define PHP_SCOPE_FIELD(field) .live = (void *)&(field), .size = sizeof(field)
#define PHP_SCOPE_FIELDS(first, last)                                                              \
    .live = (void *)&(first), .size = (size_t)((char *)(&(last) + 1) - (char *)&(first))

/* Gives the current request, if there is one, its own copy of these pieces. */
void php_scope_own_pieces(uint64_t pieces);

/* For lists of X(function, pieces that it sets). */
#define PHP_SCOPE_DEFINE_SETTER(function, pieces)                                                  \
    static zif_handler engine_##function;                                                          \
    static ZEND_NAMED_FUNCTION(wrap_##function)                                                    \
    {                                                                                              \
        php_scope_own_pieces(pieces);                                                              \
        engine_##function(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                       \
    }
#define PHP_SCOPE_WRAP_SETTER(function, pieces)                                                    \
    php_scope_wrap(NULL, #function, wrap_##function, &engine_##function);

/* The halves of a switch, for a side that has any. */
void php_scope_leave_pieces(php_scope_request *out);
void php_scope_enter_pieces(php_scope_request *in);
/* As the current request starts and ends, and when its scope dies. */
void php_scope_inherit_pieces(void);
void php_scope_end_pieces(php_scope_request *request);
void php_scope_free_pieces(php_scope_request *request);

void php_scope_start_compression(void);

/* To the current request, and from it. */
void php_scope_lend_connections(void);
void php_scope_return_connections(void);
/* Makes returned connections that nothing refers to ready to lend. May run the collector. */
void php_scope_reclaim_connections(void);

/* Hooks for common types. */
void php_scope_separate_value(void *value);
void php_scope_release_value(void *value);
void php_scope_release_name(void *string);
void php_scope_release_resource(void *resource);

static zend_always_inline bool php_scope_any_piece_in_use(void)
{
    /* By width, so that each takes one instruction. */
    uintptr_t words = 0;
    unsigned numbers = 0;
#define PHP_SCOPE_OR_IN_USE(name, in_use)                                                          \
    if (sizeof(__typeof__(in_use)) > sizeof(numbers)) {                                            \
        words |= (uintptr_t)(in_use);                                                              \
    } else {                                                                                       \
        numbers |= (unsigned)(uintptr_t)(in_use);                                                  \
    }
    PHP_SCOPE_WATCHED_PIECES(PHP_SCOPE_OR_IN_USE)
    return words || numbers;
}

#pragma GCC visibility pop

#endif

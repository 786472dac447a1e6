/* What a request sets for its whole process under php-fpm: the C locale, the umask, and the seed of
 * mt_rand(). */
#include "hidden.h"

#include "ext/random/php_random.h"

#include <locale.h>
#include <sys/stat.h>

#define RANDOM (PHP_SCOPE_PIECE(RANDOM_STATE) | PHP_SCOPE_PIECE(RANDOM_SEEDED))
#define SETTERS(X)                                                                                 \
    X(mt_srand, RANDOM)                                                                            \
    X(srand, RANDOM)                                                                               \
    X(setlocale, PHP_SCOPE_PIECE(C_LOCALE) | PHP_SCOPE_PIECE(CTYPE_NAME))                          \
    X(umask, PHP_SCOPE_PIECE(UMASK))
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void copy_locale(void *name)
{
    *(char **)name = pestrdup(setlocale(LC_ALL, NULL), true);
}

static void release_locale(void *name)
{
    pefree(*(char **)name, true);
}

static void exchange_locale(void *parked)
{
    char *wanted = *(char **)parked;
    if (strcmp(wanted, setlocale(LC_ALL, NULL)) != 0) {
        copy_locale(parked);
        (void)setlocale(LC_ALL, wanted);
        zend_update_current_locale();
        pefree(wanted, true);
    }
}

static void separate_name(void *string)
{
    if (*(zend_string **)string) {
        zend_string_addref(*(zend_string **)string);
    }
}

static void exchange_umask(void *parked)
{
    *(mode_t *)parked = umask(*(mode_t *)parked);
}

/* It can only be read by setting it. */
static void copy_umask(void *mask)
{
    *(mode_t *)mask = umask(S_IRWXG | S_IRWXO);
    umask(*(mode_t *)mask);
}

static void describe_pieces(void)
{
#if PHP_VERSION_ID >= 80400
    php_random_status_state_mt19937 *random = &RANDOM_G(mt19937);
#else
    php_random_status_state_mt19937 *random = RANDOM_G(mt19937)->state;
#endif
    PHP_SCOPE_DESCRIBE(RANDOM_STATE, PHP_SCOPE_FIELD(*random));
    PHP_SCOPE_DESCRIBE(RANDOM_SEEDED, PHP_SCOPE_FIELD(RANDOM_G(mt19937_seeded)));
    PHP_SCOPE_DESCRIBE(C_LOCALE, .size = sizeof(char *), .exchange = exchange_locale,
                       .separate = copy_locale, .release = release_locale);
    PHP_SCOPE_DESCRIBE(CTYPE_NAME, PHP_SCOPE_POINTER(BG(ctype_string)), .separate = separate_name,
                       .release = php_scope_release_name);
    PHP_SCOPE_DESCRIBE(UMASK, .size = sizeof(mode_t), .exchange = exchange_umask,
                       .separate = copy_umask);
}

static bool wrap_setters(void)
{
    if (php_scope_module("random")->globals_size != sizeof(zend_random_globals)) {
        return php_scope_refuse("zend_random_globals");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_hidden_process_feature = {
    .startup = wrap_setters,
    .first_use = describe_pieces,
};

/* Serves a script on several threads at once, as a threaded SAPI does. Empty unless PHP is ZTS. */
#include "../../module.h"

#ifdef ZTS
#include <pthread.h>

#include "SAPI.h"
#include "php_main.h"

enum { THREADS = 4 };

static pthread_barrier_t barrier;
static const char *script;
static zend_long requests;

static void *serve(void *argument)
{
    (void)argument;
    ts_resource(0);
    ZEND_TSRMLS_CACHE_UPDATE();
    for (zend_long i = 0; i < requests && php_request_startup() == SUCCESS; i++) {
        SG(request_info).no_headers = true;
        zend_file_handle file;
        zend_stream_init_filename(&file, script);
        php_execute_script(&file);
        zend_destroy_file_handle(&file);
        php_request_shutdown(NULL);
    }
    ts_free_thread();
    return NULL;
}

/* threads_serve(string $script, int $requestsPerThread) */
static ZEND_FUNCTION(threads_serve)
{
    (void)return_value;
    size_t length = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "pl", &script, &length, &requests) == FAILURE) {
        RETURN_THROWS();
    }
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, serve, NULL) != 0) {
            zend_error_noreturn(E_ERROR, "Cannot start a thread");
        }
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_barrier_destroy(&barrier);
}

/* Returns when every thread has called it. */
static ZEND_FUNCTION(threads_meet)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    pthread_barrier_wait(&barrier);
}

/* clang-format off */
static const zend_function_entry functions[] = {
    ZEND_FE(threads_serve, any_arguments)
    ZEND_FE(threads_meet, any_arguments)
    ZEND_FE_END
};
/* clang-format on */

TEST_MODULE(threads, functions, true, ZEND_MOD_REQUIRED("scope"))
#endif

/* Calls that can only block are made on a thread, while the fiber waits for that. */
#ifndef PHP_SCOPE_SERVE_WAITS_HOOKS_JOBS_H
#define PHP_SCOPE_SERVE_WAITS_HOOKS_JOBS_H

#include "hooks.h"

#pragma GCC visibility push(hidden)

/* The start of a struct that owns all that the thread uses, since the fiber may leave first. */
typedef struct php_scope_job php_scope_job;
struct php_scope_job {
    void (*work)(php_scope_job *job);
    /* Optional. On either thread, for what the caller has not taken. */
    void (*discard)(php_scope_job *job);
    int error; /* errno after `work` */
    int event;
    int users;
    bool is_done;
    char *texts[2]; /* for copies of arguments; freed with the job */
};

/* NULL if the caller should make its call itself. */
void *php_scope_new_job(size_t size, void (*work)(php_scope_job *job));
/* Returns with errno set by `work`, or false if the guarded call was aborted first. */
bool php_scope_do_job(php_scope_job *job);
/* Keeps errno. */
void php_scope_release_job(php_scope_job *job);

#pragma GCC visibility pop

#endif

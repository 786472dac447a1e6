/* Name look-ups. */
#include "jobs.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <resolv.h>

static char *copy_of(const char *text)
{
    return text ? strdup(text) : NULL;
}

static bool is_numeric(const char *name)
{
    struct in6_addr address;
    return !name || inet_pton(AF_INET, name, &address) == 1 ||
           inet_pton(AF_INET6, name, &address) == 1;
}

/* ---- getaddrinfo() ---- */

typedef struct address_job {
    php_scope_job job;
    struct addrinfo hints;
    bool has_hints;
    struct addrinfo *addresses;
    int result;
} address_job;

static void find_addresses(php_scope_job *job)
{
    address_job *own = (address_job *)job;
    own->result = getaddrinfo(job->texts[0], job->texts[1], own->has_hints ? &own->hints : NULL,
                              &own->addresses);
}

static void discard_addresses(php_scope_job *job)
{
    if (((address_job *)job)->addresses) {
        freeaddrinfo(((address_job *)job)->addresses);
    }
}

static int hook_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                            struct addrinfo **addresses)
{
    address_job *own = is_numeric(name) ? NULL : php_scope_new_job(sizeof(*own), find_addresses);
    if (!own) {
        return getaddrinfo(name, service, hints, addresses);
    }
    own->job.discard = discard_addresses;
    own->job.texts[0] = copy_of(name);
    own->job.texts[1] = copy_of(service);
    own->has_hints = hints;
    own->hints = hints ? *hints : own->hints;
    int result = php_scope_do_job(&own->job) ? own->result : EAI_AGAIN;
    if (result == 0) {
        *addresses = own->addresses;
        own->addresses = NULL;
    }
    php_scope_release_job(&own->job);
    return result;
}

/* ---- getnameinfo() ---- */

typedef struct name_job {
    php_scope_job job;
    struct sockaddr_storage address;
    socklen_t address_size;
    int flags;
    char name[NI_MAXHOST];
    int result;
} name_job;

static void find_name(php_scope_job *job)
{
    name_job *own = (name_job *)job;
    own->result = getnameinfo((struct sockaddr *)&own->address, own->address_size, own->name,
                              sizeof(own->name), NULL, 0, own->flags);
}

static int hook_getnameinfo(const struct sockaddr *address, socklen_t address_size, char *name,
                            socklen_t name_size, char *service, socklen_t service_size, int flags)
{
    bool is_usual = name && !service && !(flags & NI_NUMERICHOST) &&
                    address_size <= sizeof(struct sockaddr_storage);
    name_job *own = is_usual ? php_scope_new_job(sizeof(*own), find_name) : NULL;
    if (!own) {
        return getnameinfo(address, address_size, name, name_size, service, service_size, flags);
    }
    memcpy(&own->address, address, address_size);
    own->address_size = address_size;
    own->flags = flags;
    int result = php_scope_do_job(&own->job) ? own->result : EAI_AGAIN;
    if (result == 0 && strlcpy(name, own->name, name_size) >= name_size) {
        result = EAI_OVERFLOW;
    }
    php_scope_release_job(&own->job);
    return result;
}

/* ---- gethostbyname_r() ---- */

typedef struct host_job {
    php_scope_job job;
    struct hostent host;
    struct hostent *found;
    int host_error;
    int result;
} host_job;

static void find_host(php_scope_job *job)
{
    host_job *own = (host_job *)job;
    own->result = ERANGE;
    for (size_t size = 1024; own->result == ERANGE; size *= 2) {
        free(job->texts[1]);
        job->texts[1] = malloc(size);
        own->result = job->texts[1] ? gethostbyname_r(job->texts[0], &own->host, job->texts[1],
                                                      size, &own->found, &own->host_error)
                                    : ENOMEM;
    }
}

/* php_network_gethostbyname() passes a global buffer, which its next call frees. So the answer
 * stays in the job, and that stays until the next answer. */
static PHP_SCOPE_PER_THREAD host_job *last_host;
#define last_host PHP_SCOPE_THREAD_COPY(last_host)

void php_scope_forget_last_host(void)
{
    if (last_host) {
        php_scope_release_job(&last_host->job);
        last_host = NULL;
    }
}

static int hook_gethostbyname_r(const char *name, struct hostent *host, char *buffer, size_t size,
                                struct hostent **found, int *host_error)
{
    host_job *own = is_numeric(name) ? NULL : php_scope_new_job(sizeof(*own), find_host);
    if (!own) {
        return gethostbyname_r(name, host, buffer, size, found, host_error);
    }
    own->job.texts[0] = copy_of(name);
    bool is_done = php_scope_do_job(&own->job);
    php_scope_forget_last_host();
    last_host = own;
    *found = is_done ? own->found : NULL;
    *host_error = is_done ? own->host_error : TRY_AGAIN;
    return is_done ? own->result : ECANCELED;
}

/* ---- res_nsearch(), for dns_get_record() and its like ---- */

#ifdef HAVE_RES_NSEARCH
typedef struct record_job {
    php_scope_job job;
    int record_class;
    int record_type;
    int host_error;
    int result;
    int size;
    unsigned char answer[];
} record_job;

static void find_records(php_scope_job *job)
{
    record_job *own = (record_job *)job;
    struct __res_state resolver = {0};
    own->result = -1;
    own->host_error = NO_RECOVERY;
    if (res_ninit(&resolver) == 0) {
        own->result = res_nsearch(&resolver, job->texts[0], own->record_class, own->record_type,
                                  own->answer, own->size);
        own->host_error = resolver.res_h_errno;
        res_nclose(&resolver);
    }
}

static int hook_res_nsearch(res_state resolver, const char *name, int record_class, int record_type,
                            unsigned char *answer, int size)
{
    record_job *own = php_scope_new_job(sizeof(*own) + (size_t)size, find_records);
    if (!own) {
        return res_nsearch(resolver, name, record_class, record_type, answer, size);
    }
    own->job.texts[0] = copy_of(name);
    own->record_class = record_class;
    own->record_type = record_type;
    own->size = size;
    bool is_done = php_scope_do_job(&own->job);
    int result = is_done ? own->result : -1;
    h_errno = resolver->res_h_errno = is_done ? own->host_error : TRY_AGAIN;
    if (result > 0) {
        memcpy(answer, own->answer, (size_t)MIN(result, size));
    }
    php_scope_release_job(&own->job);
    return result;
}
#endif

const php_scope_import php_scope_lookup_hooks[] = {
    PHP_SCOPE_IMPORT("getaddrinfo", hook_getaddrinfo, PHP_SCOPE_IN_PHP | PHP_SCOPE_IN_CLIENTS),
    PHP_SCOPE_IMPORT("getnameinfo", hook_getnameinfo, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("gethostbyname_r", hook_gethostbyname_r, PHP_SCOPE_IN_PHP),
#ifdef HAVE_RES_NSEARCH
    PHP_SCOPE_IMPORT("res_nsearch", hook_res_nsearch, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("__res_nsearch", hook_res_nsearch, PHP_SCOPE_IN_PHP),
#endif
    {0},
};

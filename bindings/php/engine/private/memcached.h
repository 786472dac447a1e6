/* The start of php_memc_object_t, of php-memcached's php_memcached.c. It needs no probe: the field
 * is only compared, and never followed. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_MEMCACHED_H
#define PHP_SCOPE_ENGINE_PRIVATE_MEMCACHED_H

typedef struct engine_memcached {
    void *connection;
} engine_memcached;

#endif

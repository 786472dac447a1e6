/* Appends the CPU time of each garbage collection, in nanoseconds, to the file $COLLECTOR_LOG.
 * gc_status() has no such figure before PHP 8.3. */
#include "../../tests/module.h"

#include <time.h>

static int (*engine_collect)(void);

static long long cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int collect(void)
{
    long long start = cpu_nanoseconds();
    int freed = engine_collect();
    long long spent = cpu_nanoseconds() - start;
    const char *path = getenv("COLLECTOR_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        (void)fprintf(log, "%lld\n", spent);
        (void)fclose(log);
    }
    return freed;
}

/* It must be loaded first, as scope.so starts collections through the function that it replaced. */
static bool wrap_collector(void)
{
    engine_collect = gc_collect_cycles;
    gc_collect_cycles = collect;
    return engine_collect == zend_gc_collect_cycles;
}

TEST_MODULE(collector_clock, NULL, wrap_collector(), )

/* A scope's whole life as another language sees it: no header, only names and numbers.
 * Usage: test_dlsym LIBRARY */
#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RUNTIME, SCOPE, FRAME, MEMBER, MARK };
enum { OK = 0, IN_USE = 11, INHERITED = 3 };

/* The start of scope_slot_t. */
typedef struct slot {
    size_t struct_size;
    const char *name;
    int kind;
    bool deferred;
    size_t state_size;
} slot_t;

static void *library;

static void *find(const char *name)
{
    void *function = dlsym(library, name);
    if (!function) {
        fail_msg("%s is not exported", name);
    }
    return function;
}

#define CALL(result, name, parameters, ...) ((result(*) parameters)find(#name))(__VA_ARGS__)
#define POINTER_OF(name, argument) CALL(void *, name, (void *), argument)
#define STATUS_OF(name, argument) CALL(int, name, (void *), argument)
#define STATUS_OF_TWO(name, first, second) CALL(int, name, (void *, void *), first, second)
#define STATUS_OF_THREE(name, ...) CALL(int, name, (void *, void *, void *), __VA_ARGS__)
#define assert_ok(status) assert_int_equal(status, OK)

static void *allocate(int type)
{
    return aligned_alloc(CALL(size_t, scope_alignment_of, (int), type),
                         CALL(size_t, scope_size_of, (int), type));
}

static long *current_id(void *runtime, uint32_t key)
{
    void *state = NULL;
    assert_ok(CALL(int, scope_get, (void *, uint32_t, void *), POINTER_OF(scope_current, runtime),
                   key, &state));
    return state;
}

static void run_member(void *runtime, void *member, uint32_t key)
{
    assert_ok(STATUS_OF_TWO(scope_resume, runtime, member));
    assert_int_equal(*current_id(runtime, key), 42);
    assert_ok(STATUS_OF_TWO(scope_suspend, runtime, member));
    assert_ok(STATUS_OF_TWO(scope_transfer, runtime, member));
    assert_ptr_equal(POINTER_OF(scope_running_member, runtime), member);
    assert_ok(STATUS_OF_TWO(scope_transfer, runtime, POINTER_OF(scope_main, runtime)));
    assert_int_equal(*current_id(runtime, key), 0);
}

static void a_scope_lives_and_dies(void **unused)
{
    (void)unused;
    void *runtime = allocate(RUNTIME);
    void *embedded = allocate(SCOPE);
    void *frame = allocate(FRAME);
    void *member = allocate(MEMBER);
    void *mark = allocate(MARK);
    void *registry = NULL;
    void *scope = NULL;
    uint32_t key = 0;
    slot_t slot = {sizeof(slot), "id", INHERITED, false, sizeof(long)};
    assert_true(((int (*)(void))find("scope_version_number"))() >= 200);
    assert_int_equal(CALL(size_t, scope_size_of, (int), MARK + 1), 0);
    assert_ok(STATUS_OF_TWO(scope_registry_new, NULL, &registry));
    assert_ok(STATUS_OF_THREE(scope_registry_add, registry, &slot, &key));
    assert_ok(STATUS_OF_THREE(scope_runtime_init, runtime, registry, NULL));

    assert_ok(STATUS_OF_TWO(scope_new, runtime, &scope));
    assert_ok(CALL(int, scope_claim, (void *, uint32_t, void *), scope, key, NULL));
    assert_ok(STATUS_OF_THREE(scope_enter, runtime, scope, frame));
    *current_id(runtime, key) = 42;
    assert_ok(STATUS_OF_TWO(scope_init, runtime, embedded));
    assert_int_equal(STATUS_OF(scope_release, scope), IN_USE);
    CALL(void, scope_mark_into, (void *, void *), runtime, mark);
    assert_ok(STATUS_OF_TWO(scope_switch, runtime, embedded));
    assert_int_equal(*current_id(runtime, key), 42);
    assert_ok(STATUS_OF_TWO(scope_unwind_to, runtime, mark));
    CALL(void, scope_member_join, (void *, void *), member, POINTER_OF(scope_current, runtime));
    assert_ok(STATUS_OF_TWO(scope_leave, runtime, frame));
    assert_ok(STATUS_OF(scope_release, POINTER_OF(scope_retain, scope)));
    assert_ok(STATUS_OF(scope_release, scope));

    assert_ptr_equal(POINTER_OF(scope_member_scope, member), scope);
    run_member(runtime, member, key);
    assert_ok(STATUS_OF(scope_member_leave, member));
    assert_ok(STATUS_OF(scope_destroy, embedded));
    assert_null(POINTER_OF(scope_next, POINTER_OF(scope_root, runtime)));
    assert_ok(STATUS_OF(scope_runtime_destroy, runtime));
    CALL(void, scope_registry_free, (void *), registry);
    void *blocks[] = {runtime, embedded, frame, member, mark};
    for (int type = RUNTIME; type <= MARK; type++) {
        free(blocks[type]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scope_lives_and_dies)};
    library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    return library ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}

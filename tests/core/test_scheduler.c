/* A scheduler whose tasks go on wherever a thread is free, each waiting inside a child scope. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, TASKS = 64, TURNS = 100 };

typedef struct task {
    struct task *next;
    scope_parcel_t *parcel;
    scope_t *scope;
    scope_t *span;
    scope_member_t member;
    scope_frame_t frame;
    long id;
    long *turns; /* its local state, whose address must hold on every thread */
    int last_thread;
} task_t;

static scope_registry_t *registry;
static scope_key_t turns_key, id_key, total_key;
static _Thread_local long global_id;
static task_t tasks[TASKS];
static atomic_int failures, finished, moves;

/* One queue a thread. A task goes to another thread's after each turn. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_news = PTHREAD_COND_INITIALIZER;
static task_t *queues[THREADS];

/* cmocka's assertions work on the main thread only. */
#define EXPECT(condition) (failures += !(condition))

static void swap_global_id(void *out, void *in, void *context)
{
    (void)context;
    *(long *)out = global_id;
    global_id = *(long *)in;
}

static void *current_state(scope_runtime_t *runtime, scope_key_t key)
{
    void *state = NULL;
    EXPECT(scope_get(scope_current(runtime), key, &state) == SCOPE_OK);
    return state;
}

static void send(task_t *task, int thread)
{
    EXPECT(scope_pack(task->scope, &task->parcel) == SCOPE_OK);
    pthread_mutex_lock(&lock);
    task->next = queues[thread];
    queues[thread] = task;
    pthread_cond_broadcast(&has_news);
    pthread_mutex_unlock(&lock);
}

static task_t *receive(int thread)
{
    pthread_mutex_lock(&lock);
    pthread_cond_broadcast(&has_news);
    while (!queues[thread] && finished < TASKS) {
        pthread_cond_wait(&has_news, &lock);
    }
    task_t *task = queues[thread];
    queues[thread] = task ? task->next : NULL;
    pthread_mutex_unlock(&lock);
    return task;
}

/* False when the task is done. */
static bool take_turn(scope_runtime_t *runtime, task_t *task)
{
    if (task->span) {
        EXPECT(scope_current(runtime) == task->span && global_id == -task->id);
        EXPECT(*(long *)current_state(runtime, id_key) == task->id);
        EXPECT(scope_leave(runtime, &task->frame) == SCOPE_OK);
        EXPECT(scope_release(task->span) == SCOPE_OK);
        EXPECT(global_id == task->id);
    }
    global_id = task->id;
    EXPECT(current_state(runtime, turns_key) == task->turns);
    atomic_fetch_add((atomic_long *)current_state(runtime, total_key), 1);
    if (++*task->turns == TURNS) {
        return false;
    }
    if (scope_new(runtime, &task->span) != SCOPE_OK) {
        failures++;
        return false;
    }
    EXPECT(scope_enter(runtime, task->span, &task->frame) == SCOPE_OK);
    global_id = -task->id;
    return true;
}

static void *work(void *queue)
{
    int thread = (int)((task_t **)queue - queues);
    scope_runtime_t runtime;
    EXPECT(scope_runtime_init(&runtime, registry, NULL) == SCOPE_OK);
    for (task_t *task = NULL; (task = receive(thread));) {
        moves += task->last_thread != thread;
        task->last_thread = thread;
        EXPECT(scope_unpack(&runtime, task->parcel) == SCOPE_OK);
        EXPECT(scope_resume(&runtime, &task->member) == SCOPE_OK);
        bool goes_on = take_turn(&runtime, task);
        EXPECT(scope_suspend(&runtime, &task->member) == SCOPE_OK && global_id == 0);
        if (goes_on) {
            send(task, (thread + 1 + (int)((task->id + *task->turns) % (THREADS - 1))) % THREADS);
        } else {
            EXPECT(scope_member_leave(&task->member) == SCOPE_OK);
            finished++;
        }
    }
    EXPECT(!scope_next(scope_root(&runtime)) && scope_runtime_destroy(&runtime) == SCOPE_OK);
    return NULL;
}

static scope_key_t add_slot(scope_slot_t slot)
{
    scope_key_t key = 0;
    slot.struct_size = sizeof(slot);
    slot.state_size = sizeof(long);
    assert_ok(scope_registry_add(registry, &slot, &key));
    return key;
}

static void spawn(scope_runtime_t *runtime, task_t *task, long id)
{
    void *state = NULL;
    *task = (task_t){.id = id, .last_thread = -1};
    assert_ok(scope_new(runtime, &task->scope));
    assert_ok(scope_claim(task->scope, id_key, &state));
    *(long *)state = id;
    assert_ok(scope_get(task->scope, turns_key, &state));
    task->turns = state;
    scope_member_join(&task->member, task->scope);
    assert_ok(scope_release(task->scope));
    send(task, (int)(id % THREADS));
}

TEST(tasks_keep_their_scopes_from_thread_to_thread)
{
    assert_ok(scope_registry_new(NULL, &registry));
    turns_key = add_slot((scope_slot_t){.name = "turns"});
    id_key = add_slot((scope_slot_t){.name = "id", .kind = SCOPE_SLOT_INHERITED});
    total_key = add_slot((scope_slot_t){
        .name = "total", .kind = SCOPE_SLOT_INHERITED, .crossing = SCOPE_CROSSING_SHARED});
    add_slot((scope_slot_t){.name = "global", .kind = SCOPE_SLOT_SWAPPED, .swap = swap_global_id});
    scope_runtime_t runtime;
    void *total = NULL;
    assert_ok(scope_runtime_init(&runtime, registry, NULL));
    assert_ok(scope_claim(scope_root(&runtime), total_key, &total));

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &queues[i]), 0);
    }
    for (int i = 0; i < TASKS; i++) {
        spawn(&runtime, &tasks[i], i + 1);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(failures, 0);
    assert_int_equal(moves, TASKS * TURNS);
    assert_int_equal(*(atomic_long *)total, TASKS * TURNS);
    assert_ok(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_keep_their_scopes_from_thread_to_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

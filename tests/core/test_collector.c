#include "fixture.h"

/* Tests give each value its own decimal digit, so a sum shows what was seen and how often. */
typedef struct census {
    scope_visitor_t visitor;
    int sum;
    scope_t *scopes[4];
    int scope_count;
} census_t;

static void see_value(scope_visitor_t *visitor, void *value)
{
    ((census_t *)visitor)->sum += *(int *)value;
}

static void see_scope(scope_visitor_t *visitor, scope_t *scope)
{
    census_t *census = (census_t *)visitor;
    assert_in_range(census->scope_count, 0, 3);
    census->scopes[census->scope_count++] = scope;
}

static int sum_of(scope_t *scope, bool counts_references)
{
    census_t census = {.visitor = {see_value, see_scope, counts_references}};
    scope_visit(scope, &census.visitor);
    return census.sum;
}

static census_t census_of(const scope_member_t *member)
{
    census_t census = {.visitor = {see_value, see_scope, false}};
    scope_member_visit(member, &census.visitor);
    return census;
}

TEST(visits_all_state_that_is_not_in_the_globals)
{
    probe_t *local = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *swapped = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *claimed = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    probe_t *deferred = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    scope_t *scope = new_scope();
    scope_frame_t frame;
    claim(scope, local)->value = 1;
    claim(scope, swapped)->value = 10;
    claim(scope, claimed)->value = 100;
    claim(scope, deferred)->value = 1000;
    assert_int_equal(sum_of(scope, true), 1111);

    assert_ok(scope_enter(runtime, scope, &frame));
    assert_int_equal(sum_of(scope, true), 1001);
    assert_ok(scope_load(scope, deferred->key));
    assert_int_equal(sum_of(scope, true), 1);
    assert_int_equal(sum_of(root, true), 0);
    assert_ok(scope_leave(runtime, &frame));
    assert_int_equal(sum_of(scope, true), 111);
}

TEST(the_runtimes_shared_instance_is_the_roots)
{
    probe_t *probe = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    start();
    scope_t *scope = new_scope();
    state_of(scope, probe)->value = 1;
    assert_int_equal(sum_of(scope, false), 0);
    assert_int_equal(sum_of(root, false), 1);
}

TEST(shared_state_is_hidden_from_a_collector_that_counts)
{
    probe_t *probe = add_probe(SCOPE_SLOT_INHERITED, STILL);
    start();
    claim(root, probe)->value = 1;
    scope_t *heir = new_scope();
    assert_int_equal(sum_of(root, false) + sum_of(heir, false), 2);
    assert_int_equal(sum_of(root, true) + sum_of(heir, true), 0);
    assert_ok(scope_drop(root, probe->key));
    assert_int_equal(sum_of(heir, true), 1);
}

TEST(a_destroyed_scope_holds_nothing)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t scope;
    assert_ok(scope_init(runtime, &scope));
    write_global(&scope, probe, 1);
    assert_ok(scope_destroy(&scope));
    assert_int_equal(sum_of(&scope, false), 0);
}

TEST(a_member_reports_its_scope_and_its_suspended_stack)
{
    start();
    scope_t *own = new_scope();
    scope_t *entered = new_scope();
    scope_member_t member;
    scope_frame_t frames[2];
    scope_member_join(&member, own);
    assert_int_equal(census_of(&member).scope_count, 1);

    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, own, &frames[0]));
    assert_ok(scope_enter(runtime, entered, &frames[1]));
    assert_int_equal(census_of(&member).scope_count, 1);
    assert_ok(scope_suspend(runtime, &member));

    scope_t *expected[] = {own, entered, own, NULL};
    census_t census = census_of(&member);
    assert_memory_equal(census.scopes, expected, sizeof(expected));
    assert_ok(scope_member_leave(&member));
    assert_int_equal(census_of(&member).scope_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(visits_all_state_that_is_not_in_the_globals),
        FIXTURE_TEST(the_runtimes_shared_instance_is_the_roots),
        FIXTURE_TEST(shared_state_is_hidden_from_a_collector_that_counts),
        FIXTURE_TEST(a_destroyed_scope_holds_nothing),
        FIXTURE_TEST(a_member_reports_its_scope_and_its_suspended_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

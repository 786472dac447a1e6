#include <scope/scope.hpp>

#include <memory>
#include <string>
#include <thread>

#include <setjmp.h>
#include <stdarg.h>
extern "C" {
#include <cmocka.h>
}

namespace
{

template <class Body> scope_status_t status_thrown_by(Body body)
{
    try {
        body();
    } catch (const scope::error &error) {
        return error.status;
    }
    return SCOPE_OK;
}

void guards_leave_in_order_under_an_exception(void **)
{
    scope::registry registry;
    scope::runtime runtime(registry);
    scope::guard outer(runtime, scope::handle(runtime));
    scope_t *before = runtime.current();
    assert_int_equal(status_thrown_by([&] {
                         scope::guard first(runtime, scope::handle(runtime));
                         scope::guard second(runtime, scope::handle(runtime));
                         scope_frame_t entered_by_c;
                         scope::check(scope_enter(runtime.get(), before, &entered_by_c));
                         throw scope::error(SCOPE_ERROR_INVALID);
                     }),
                     SCOPE_ERROR_INVALID);
    assert_ptr_equal(runtime.current(), before);
    assert_null(scope_next(before));
}

void a_member_is_suspended_when_its_step_throws(void **)
{
    scope::registry registry;
    scope::runtime runtime(registry);
    scope::handle request(runtime);
    auto member = [&] {
        scope::guard inside(runtime, request);
        return std::make_unique<scope::member>(runtime);
    }();
    auto fail = [] { throw scope::error(SCOPE_ERROR_INVALID); };
    assert_int_equal(status_thrown_by([&] { member->run(fail); }), SCOPE_ERROR_INVALID);
    assert_ptr_equal(runtime.current(), scope_root(runtime.get()));
    assert_ptr_equal(member->run([&] { return runtime.current(); }), request.get());
}

struct refusing {
    refusing()
    {
        throw std::bad_alloc();
    }
};

void typed_slots_construct_copy_and_destroy(void **)
{
    scope::registry registry;
    scope::slot<std::shared_ptr<int>> inherited(registry, "inherited", SCOPE_SLOT_INHERITED);
    scope::slot<std::unique_ptr<int>> unique(registry, "unique");
    scope::slot<refusing> refused(registry, "refused");
    assert_int_equal(status_thrown_by([&] {
                         scope::slot<std::unique_ptr<int>>(registry, "cannot be copied",
                                                           SCOPE_SLOT_LOCAL, SCOPE_CROSSING_COPIED);
                     }),
                     SCOPE_ERROR_INVALID);
    scope::runtime runtime(registry);
    auto value = std::make_shared<int>(1);
    {
        scope::guard parent(runtime, scope::handle(runtime));
        inherited.claim(runtime.current()) = value;
        scope::handle child(runtime);
        assert_null(inherited.peek(child.get()));
        assert_true(inherited.claim(child.get()) == value);
        assert_int_equal(value.use_count(), 3);
        unique.get(child.get()) = std::make_unique<int>(2);
        assert_int_equal(status_thrown_by([&] { refused.get(child.get()); }),
                         SCOPE_ERROR_INIT_FAILED);
    }
    assert_int_equal(value.use_count(), 1);
}

void a_snapshot_runs_on_another_thread_and_passes_exceptions_on(void **)
{
    scope::registry registry;
    scope::slot<std::string> user(registry, "user", SCOPE_SLOT_LOCAL, SCOPE_CROSSING_COPIED);
    scope::runtime runtime(registry);
    user.get(runtime.current()) = "a name too long for a string's own buffer";
    std::string caught;
    std::thread([&, values = scope::snapshot(runtime.current())] {
        try {
            values.run([&](scope_t *scope) { throw std::runtime_error(user.get(scope)); });
        } catch (const std::runtime_error &error) {
            caught = error.what();
        }
    }).join();
    assert_true(caught == user.get(runtime.current()));
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(guards_leave_in_order_under_an_exception),
        cmocka_unit_test(a_member_is_suspended_when_its_step_throws),
        cmocka_unit_test(typed_slots_construct_copy_and_destroy),
        cmocka_unit_test(a_snapshot_runs_on_another_thread_and_passes_exceptions_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* libscope for C++17: owners, guards and typed slots. A failed call throws scope::error.
 * Each owner's get() gives its C object, for the rest of the C API. */
#ifndef SCOPE_SCOPE_HPP
#define SCOPE_SCOPE_HPP

#include "threads.h"

#include <exception>
#include <cstddef>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace scope
{

class error : public std::runtime_error
{
  public:
    explicit error(scope_status_t cause) : runtime_error(scope_status_message(cause)), status(cause)
    {
    }
    scope_status_t status;
};

inline void check(scope_status_t status)
{
    if (status != SCOPE_OK) {
        throw error(status);
    }
}

namespace detail
{

/* A destructor cannot throw, and going on would run code with another operation's state. */
inline void require(scope_status_t status) noexcept
{
    check(status); // NOLINT(bugprone-exception-escape): terminates, showing the message
}

/* The library keeps the address of each of these. */
struct pinned {
    pinned() = default;
    pinned(const pinned &) = delete;
    pinned &operator=(const pinned &) = delete;
};

} // namespace detail

class registry : detail::pinned
{
  public:
    registry()
    {
        check(scope_registry_new(nullptr, &registry_));
    }
    ~registry()
    {
        scope_registry_free(registry_);
    }
    scope_registry_t *get() const noexcept
    {
        return registry_;
    }

  private:
    scope_registry_t *registry_ = nullptr;
};

/* Must outlive its handles, guards and members. */
class runtime : detail::pinned
{
  public:
    explicit runtime(const registry &slots)
    {
        check(scope_runtime_init(&runtime_, slots.get(), nullptr));
    }
    ~runtime()
    {
        detail::require(scope_runtime_destroy(&runtime_));
    }
    scope_runtime_t *get() noexcept
    {
        return &runtime_;
    }
    scope_t *current() const noexcept
    {
        return scope_current(&runtime_);
    }

  private:
    scope_runtime_t runtime_;
};

/* One reference to a scope. */
class handle
{
  public:
    /* A new scope, whose creator is the current one. */
    explicit handle(runtime &owner)
    {
        check(scope_new(owner.get(), &scope_));
    }
    explicit handle(scope_t *scope) noexcept : scope_(scope ? scope_retain(scope) : nullptr)
    {
    }
    handle(const handle &other) noexcept : handle(other.scope_)
    {
    }
    handle(handle &&other) noexcept : scope_(std::exchange(other.scope_, nullptr))
    {
    }
    handle &operator=(handle other) noexcept
    {
        std::swap(scope_, other.scope_);
        return *this;
    }
    ~handle()
    {
        if (scope_) {
            detail::require(scope_release(scope_));
        }
    }
    scope_t *get() const noexcept
    {
        return scope_;
    }

  private:
    scope_t *scope_ = nullptr;
};

/* Keeps a scope current, and alive, until the end of the block. */
class [[nodiscard]] guard : detail::pinned
{
  public:
    [[nodiscard]] guard(runtime &owner, handle scope)
        : runtime_(owner.get()), scope_(std::move(scope))
    {
        check(scope_.get() ? scope_enter(runtime_, scope_.get(), &frame_)
                           : SCOPE_ERROR_WRONG_RUNTIME);
        inside_ = scope_mark(runtime_);
    }
    ~guard()
    {
        /* An exception may have passed frames that C code had entered. */
        if (scope_leave(runtime_, &frame_) != SCOPE_OK) {
            detail::require(std::uncaught_exceptions() ? scope_unwind(runtime_, inside_)
                                                       : SCOPE_ERROR_OUT_OF_ORDER);
            detail::require(scope_leave(runtime_, &frame_));
        }
    }

  private:
    scope_runtime_t *runtime_;
    handle scope_;
    scope_frame_t frame_;
    scope_mark_t inside_;
};

/* A coroutine or a queued callback: a member of the scope that is current when it is made. */
class member : detail::pinned
{
  public:
    explicit member(runtime &owner) : runtime_(owner.get())
    {
        scope_member_join(&member_, owner.current());
    }
    ~member()
    {
        detail::require(scope_member_leave(&member_));
    }
    scope_member_t *get() noexcept
    {
        return &member_;
    }

    /* Calls `step` as the member. The guards that a coroutine holds when `step` returns wait with
     * it, so destroy a waiting coroutine in here too, but not the member itself. */
    template <class Step> decltype(auto) run(Step &&step)
    {
        check(scope_resume(runtime_, &member_));
        const suspension at_the_end{*this};
        return std::forward<Step>(step)();
    }

  private:
    struct suspension {
        member &running;
        ~suspension()
        {
            detail::require(scope_suspend(running.runtime_, &running.member_));
        }
    };
    scope_runtime_t *runtime_;
    scope_member_t member_;
};

/* A slot whose state is a T. If T can be copied, claim() copies what the scope saw. A constructor
 * that throws shows as SCOPE_ERROR_INIT_FAILED. */
template <class T> class slot
{
    static_assert(alignof(T) <= alignof(std::max_align_t), "malloc cannot align this type");

  public:
    /* `name` must outlive the registry. */
    slot(const registry &slots, const char *name, scope_slot_kind_t kind = SCOPE_SLOT_LOCAL,
         scope_crossing_t crossing = SCOPE_CROSSING_STAYS)
    {
        scope_slot_t described = {};
        described.struct_size = sizeof(described);
        described.name = name;
        described.kind = kind;
        described.crossing = crossing;
        described.state_size = sizeof(T);
        described.init = [](void *state, void *) { return construct(state); };
        described.destroy = [](void *state, void *) { static_cast<T *>(state)->~T(); };
        if constexpr (std::is_copy_constructible_v<T>) {
            if (kind != SCOPE_SLOT_LOCAL || crossing != SCOPE_CROSSING_STAYS) {
                described.copy = [](void *state, const void *from, void *) {
                    return construct(state, *static_cast<const T *>(from));
                };
            }
        }
        check(scope_registry_add(slots.get(), &described, &key_));
    }
    T &get(scope_t *scope) const
    {
        void *state = nullptr;
        check(scope_get(scope, key_, &state));
        return *static_cast<T *>(state);
    }
    T &claim(scope_t *scope) const
    {
        void *state = nullptr;
        check(scope_claim(scope, key_, &state));
        return *static_cast<T *>(state);
    }
    T *peek(scope_t *scope) const noexcept
    {
        return static_cast<T *>(scope_peek(scope, key_));
    }
    scope_key_t key() const noexcept
    {
        return key_;
    }

  private:
    template <class... From> static bool construct(void *state, const From &...from) noexcept
    {
        try {
            ::new (state) T(from...);
            return true;
        } catch (...) {
            return false;
        }
    }
    scope_key_t key_ = 0;
};

/* A scope's values, for any thread. Copies share one snapshot. */
class snapshot
{
  public:
    explicit snapshot(scope_t *scope)
    {
        check(scope_capture(scope, &snapshot_));
    }
    snapshot(const snapshot &other) noexcept : snapshot_(scope_snapshot_retain(other.snapshot_))
    {
    }
    snapshot &operator=(snapshot other) noexcept
    {
        std::swap(snapshot_, other.snapshot_);
        return *this;
    }
    ~snapshot()
    {
        scope_snapshot_release(snapshot_);
    }
    scope_snapshot_t *get() const noexcept
    {
        return snapshot_;
    }

    /* Calls `body` with the restored scope, which is current, and passes on what it throws. */
    template <class Body> void run(Body &&body) const
    {
        std::exception_ptr thrown;
        auto call = [&]() noexcept {
            try {
                body(scope_current(scope_thread_runtime()));
            } catch (...) {
                thrown = std::current_exception();
            }
        };
        auto from_c = [](void *closure) { (*static_cast<decltype(call) *>(closure))(); };
        check(scope_snapshot_run(snapshot_, from_c, &call));
        if (thrown) {
            std::rethrow_exception(thrown);
        }
    }

  private:
    scope_snapshot_t *snapshot_ = nullptr;
};

} // namespace scope

#endif

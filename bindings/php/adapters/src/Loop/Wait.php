<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Closure;
use Fiber;
use Scope;
use Scope\Cancelled;
use Throwable;
use WeakMap;
use WeakReference;

use function spl_object_id;

/**
 * A fiber's, or {main}'s, wait on a loop, which a cancellation cuts short.
 *
 * @internal
 */
abstract class Wait
{
    /** @var array<int, WeakReference<self>> by runner: the object id of a fiber, or 0 for {main} */
    private static array $ofRunner = [];

    /** @var array<int, array<int, int>> the runners that wait in or for each scope, by its object id */
    private static array $ofScope = [];

    /** @var WeakMap<Fiber<mixed, mixed, mixed, mixed>, Cancelled>|null those that were cancelled as they ran */
    private static ?WeakMap $due = null;

    /** Whether it ended without whoever was to resume it, who may not know that. */
    public bool $isAbandoned = false;

    /** The scope that is waiting. */
    protected ?Scope $scope = null;

    /** Counts the waits that are over, so that a wake-up which was queued for one cannot end the next. */
    protected int $round = 0;
    private bool $isPending = false;

    /** @var array{int, int, int}|null its runner and the scopes that it is listed under */
    private ?array $listing = null;
    private ?Cancelled $cancelled = null;

    public function __construct(private readonly Scheduler $scheduler)
    {
    }

    public static function of(int $runner): ?self
    {
        return (self::$ofRunner[$runner] ?? null)?->get();
    }

    /**
     * Wakes what waits in $scope or for it.
     *
     * @param Fiber<mixed, mixed, mixed, mixed>[] $fibers those that belong to it, wherever they wait
     */
    public static function cancelAll(Scope $scope, array $fibers, Cancelled $cancelled): void
    {
        $id = spl_object_id($scope);
        $runners = array_filter(
            self::$ofScope[$id] ?? [],
            static fn (int $runner): bool => in_array($id, self::of($runner)->listing ?? [], true),
        );
        foreach ($fibers as $fiber) {
            if ($fiber->isSuspended()) {
                $runners[] = spl_object_id($fiber);
            } elseif ($fiber->isStarted() && !$fiber->isTerminated()) {
                self::$due ??= new WeakMap();
                self::$due[$fiber] = $cancelled;
            }
        }
        foreach ($runners as $runner) {
            self::of($runner)?->cancel($cancelled);
        }
        $fiber = Fiber::getCurrent();
        if ($fiber !== null && (Task::$scopes[spl_object_id($fiber)] ?? null) === spl_object_id($scope)) {
            Task::$due[spl_object_id($fiber)] = $cancelled;
        }
    }

    final public function suspend(): mixed
    {
        if ($this->scope !== null) {
            throw new \Error('Must call resume() or throw() before calling suspend() again');
        }
        $this->scope = $scope = Scope::getCurrent();
        $this->isPending = true;
        $this->isAbandoned = false;
        $fiber = Fiber::getCurrent();
        $runner = $fiber === null ? 0 : spl_object_id($fiber);
        $here = spl_object_id($scope);
        $employer = Task::$scopes[$runner] ?? $here;
        self::$ofRunner[$runner] = WeakReference::create($this);
        self::$ofScope[$here][$runner] = self::$ofScope[$employer][$runner] = $runner;
        $this->listing = [$runner, $here, $employer];
        $cancelAlarm = Scope\is_cancelled($scope) ? $this->setAlarm($runner) : null;
        try {
            if (self::$due !== null || Task::$due !== []) {
                $this->takeDue($runner, $fiber);
            }
            $value = $this->park();
            // The extension has thrown for a fiber that is a member; the loop's own fibers are none.
            return $this->cancelled === null ? $value : throw $this->cancelled;
        } catch (Throwable $error) {
            throw $error instanceof Cancelled ? $error : $this->cancelled ?? $error;
        } finally {
            $cancelAlarm?->__invoke();
            $this->finish();
        }
    }

    /** Wakes it soon. It throws $cancelled, unless the extension has something to throw there. */
    final public function cancel(Cancelled $cancelled): void
    {
        $this->cancelled ??= $cancelled;
        $this->unlist();
        if ($this->isPending) {
            $this->isPending = false;
            $this->isAbandoned = true;
            $round = $this->round;
            $this->scheduler->soon(function () use ($round): void {
                if ($round === $this->round) {
                    $this->proceed(null, null);
                }
            });
        }
    }

    final public function resume(mixed $value = null): void
    {
        $this->settle($value, null, 'resume');
    }

    final public function throw(Throwable $throwable): void
    {
        $this->settle(null, $throwable, 'throw');
    }

    /** Suspends the caller until proceed(). */
    abstract protected function park(): mixed;

    abstract protected function proceed(mixed $value, ?Throwable $error): void;

    /**
     * Calls $resume, if that wait is still on. What leaves the fiber then is its scope's failure, not the loop's.
     *
     * @param Fiber<mixed, mixed, mixed, mixed>|null $fiber
     */
    final protected function resumeGuarded(int $round, ?Fiber $fiber, Closure $resume): void
    {
        $scope = $this->scope;
        if ($scope === null || $round !== $this->round) {
            return;
        }
        $this->unlist();
        try {
            $resume();
        } catch (Throwable $error) {
            // It may have waited in the root scope, for a shared service.
            $ownScope = [$fiber, 'getScope'];
            $owner = $scope === Scope::getRootScope() && is_callable($ownScope) ? $ownScope() : $scope;
            assert($owner instanceof Scope);
            Failure::contain($owner, $error);
        }
    }

    private function settle(mixed $value, ?Throwable $error, string $method): void
    {
        if ($this->isPending) {
            $this->isPending = false;
            $this->proceed($value, $error);
        } elseif (!$this->isAbandoned) {
            throw new \Error("Must call suspend() before calling $method()");
        }
    }

    private function setAlarm(int $runner): ?Closure
    {
        $seconds = Cancellation::secondsLeft($runner);
        $ring = fn () => $this->cancel(new Cancelled('The request was stopped'));
        return $seconds === null ? null : $this->scheduler->later($seconds, $ring);
    }

    /** @param Fiber<mixed, mixed, mixed, mixed>|null $fiber */
    private function takeDue(int $runner, ?Fiber $fiber): void
    {
        $due = $fiber === null ? null : Task::$due[$runner] ?? self::$due[$fiber] ?? null;
        if ($fiber !== null && $due !== null) {
            unset(Task::$due[$runner], self::$due[$fiber]);
            $this->cancel($due);
        }
    }

    /** Not left to finish() alone, since a stopped request runs no `finally`. */
    private function unlist(): void
    {
        if ($this->listing === null) {
            return;
        }
        [$runner, $here, $employer] = $this->listing;
        $this->listing = null;
        unset(self::$ofRunner[$runner], self::$ofScope[$here][$runner], self::$ofScope[$employer][$runner]);
        if (empty(self::$ofScope[$here])) {
            unset(self::$ofScope[$here]);
        }
        if (empty(self::$ofScope[$employer])) {
            unset(self::$ofScope[$employer]);
        }
    }

    private function finish(): void
    {
        $this->unlist();
        $this->isAbandoned = $this->isAbandoned || $this->isPending;
        $this->isPending = false;
        $this->round++;
        $this->scope = $this->cancelled = null;
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\Promise\Deferred;
use React\Socket\ConnectionInterface;
use Scope\Adapters\React\ScopedLoop;

use function React\Async\await;

/**
 * One connection, and how long it has kept the server waiting.
 *
 * @internal
 */
final class Client
{
    /** When the server began to wait for this client, or null while the next move is the server's. */
    private ?int $awaitedSince;

    /** @var Deferred<null>|null */
    private ?Deferred $progress = null;

    public function __construct(public readonly ConnectionInterface $connection, private readonly ScopedLoop $loop)
    {
        $this->beginWait();
    }

    public function beginWait(): void
    {
        $this->awaitedSince = (int) hrtime(true);
    }

    public function endWait(): void
    {
        $this->awaitedSince = null;
    }

    public function secondsAwaited(): float
    {
        return $this->awaitedSince === null ? 0.0 : (hrtime(true) - $this->awaitedSince) / 1e9;
    }

    /** Suspends until the next wake(), after which the caller checks what it was waiting for. */
    public function awaitProgress(): void
    {
        if (!$this->loop->canSuspend()) {
            throw new \LogicException('A loop callback cannot wait for the client: wrap it in React\Async\async()');
        }
        $this->beginWait();
        await(($this->progress ??= new Deferred())->promise());
    }

    public function wake(): void
    {
        $progress = $this->progress;
        if ($progress !== null) {
            $this->progress = null;
            $this->endWait();
            // Not from inside the stream's event, which has more to do before anyone may answer.
            $this->loop->futureTick(static fn () => $progress->resolve(null));
        }
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use Scope\Adapters\React\ScopedLoop;

/**
 * A server's connections, and who is dropped when time or room runs out.
 *
 * @internal
 */
final class Connections implements \Countable
{
    /** How long a client may do nothing while others need its place: between requests, and in a transfer. */
    private const IDLE_SECONDS = 1.0;
    public const STALLED_SECONDS = 3.0;

    /** How long a drain waits for the first request of a connection. */
    private const NEW_SECONDS = 5.0;

    /** How long after a request its connection counts as in use. */
    private const IN_USE_SECONDS = 2.0;

    public readonly SpoolStore $store;
    public bool $isDraining = false;
    public int $answered = 0;

    /** So many of the next responses end their connections, whose clients then find another worker. */
    public int $surplus = 0;

    /** @var array<int, Connection> */
    private array $open = [];

    /** @var array<int, true> those with a body coming in, or with a finished response going out */
    private array $transferring = [];

    /** When clients began to wait for a place, and when one last did. */
    private ?float $crowdedSince = null;
    private float $crowdedAt = 0.0;

    /** @param Closure(Response): void $answer */
    public function __construct(
        public readonly ScopedLoop $loop,
        public readonly Closure $answer,
        public readonly int $maxBodyBytes,
        public readonly float $clientTimeout,
        int $maxSpoolBytes,
        public readonly ?AccessLog $accessLog,
    ) {
        $this->store = new SpoolStore($maxSpoolBytes, $this->freeSpool(...));
    }

    public function add(Connection $connection): void
    {
        $this->open[spl_object_id($connection)] = $connection;
    }

    public function forget(Connection $connection): void
    {
        unset($this->open[spl_object_id($connection)], $this->transferring[spl_object_id($connection)]);
    }

    public function count(): int
    {
        return count($this->open);
    }

    public function setTransferring(Connection $connection, bool $isTransferring): void
    {
        if ($isTransferring) {
            $this->transferring[spl_object_id($connection)] = true;
        } else {
            unset($this->transferring[spl_object_id($connection)]);
        }
    }

    public function transfers(): int
    {
        return count($this->transferring);
    }

    /** How many of them bring one request after another. */
    public function inUse(): int
    {
        $since = Clock::now() - self::IN_USE_SECONDS;
        return count(array_filter($this->open, static fn (Connection $one): bool => $one->wasReusedSince($since)));
    }

    /** Call once for each response whose client would keep its connection. */
    public function grantKeepAlive(): bool
    {
        if ($this->surplus > 0) {
            $this->surplus--;
            return false;
        }
        return !$this->isDraining
            && ($this->crowdedSince === null || $this->crowdedAt - $this->crowdedSince < self::IDLE_SECONDS);
    }

    /** Drops the clients whose time is up. */
    public function sweep(): void
    {
        $recently = Clock::now() - ($this->isDraining ? 0.0 : $this->clientTimeout);
        foreach ($this->open as $connection) {
            if (($connection->socket->awaitedSince ?? INF) < $recently) {
                $this->dropIfBehind($connection, $this->patienceFor($connection));
            }
        }
        if (Clock::now() - $this->crowdedAt > self::IDLE_SECONDS / 4) {
            $this->crowdedSince = null;
        }
    }

    /** A client is waiting for a place: drops the one that has wasted its own for longest. */
    public function makeRoom(): void
    {
        $this->crowdedAt = Clock::now();
        $this->crowdedSince ??= $this->crowdedAt;
        [$worst, $worstPatience, $earliest] = [null, 0.0, $this->crowdedAt];
        foreach ($this->open as $connection) {
            $patience = $connection->transfer() === null ? self::IDLE_SECONDS : self::STALLED_SECONDS;
            $due = ($connection->socket->awaitedSince ?? INF) + $patience;
            if ($due < $earliest) {
                [$worst, $worstPatience, $earliest] = [$connection, $patience, $due];
            }
        }
        if ($worst !== null) {
            $this->dropIfBehind($worst, $worstPatience);
        }
    }

    /** Sends what the loop would, if it were not held up by one blocking handler after another. */
    public function flushFinished(): void
    {
        foreach ($this->transferring as $id => $true) {
            ($this->open[$id] ?? null)?->socket->flush();
        }
    }

    public function closeAll(): void
    {
        foreach ($this->open as $connection) {
            $connection->socket->close();
        }
    }

    /** A request may be on its way over an idle connection, so a drain does not close that at once. */
    private function patienceFor(Connection $connection): float
    {
        return $this->isDraining && $connection->isIdle()
            ? min($this->clientTimeout, $connection->isNew() ? self::NEW_SECONDS : self::IDLE_SECONDS)
            : $this->clientTimeout;
    }

    private function dropIfBehind(Connection $connection, float $seconds): void
    {
        $socket = $connection->socket;
        if ($socket->secondsBehind() > $seconds) {
            // The delay may be ours: a blocking handler keeps the loop from seeing a client's progress.
            $socket->flush();
            $socket->read();
            if ($socket->secondsBehind() > $seconds) {
                $socket->close();
            }
        }
    }

    /** Drops the client that holds most, among those that have stalled or hold more than the taker. */
    private function freeSpool(Spool $taker): bool
    {
        [$worst, $most] = [null, 0];
        foreach ($this->open as $connection) {
            $spool = $connection->transfer();
            $size = $spool === null || $spool === $taker ? 0 : $spool->size();
            $isStalled = $connection->socket->secondsBehind() > self::STALLED_SECONDS;
            if ($size > $most && ($isStalled || $size > $taker->size())) {
                [$worst, $most] = [$connection, $size];
            }
        }
        if ($worst !== null) {
            error_log("A client that held $most bytes was dropped: the spool is full");
            $worst->socket->close();
        }
        return $worst !== null;
    }
}

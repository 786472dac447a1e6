<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\EventLoop\Loop;
use React\EventLoop\TimerInterface;
use Redis;
use RuntimeException;
use Scope;

/**
 * Locked sessions in Redis. Each command blocks for one round trip; the wait for a lock suspends
 * wherever a wait for a session file would.
 *
 * A lock is a lease, renewed while its request lives, so a dead worker's locks expire. A request
 * that has lost its lease cannot write, and so cannot overwrite what its successor wrote.
 */
final class RedisSessions implements \SessionHandlerInterface, \SessionUpdateTimestampHandlerInterface
{
    // KEYS are the lock and the data, ARGV[1] is the holder's token.
    private const LOCK_AND_READ = "local holder = redis.call('GET', KEYS[1])
        if holder and holder ~= ARGV[1] then return 0 end
        redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
        return redis.call('GET', KEYS[2]) or ''";
    // A new session has only its lock until its first request ends.
    private const EXISTS = "return redis.call('EXISTS', KEYS[1], KEYS[2])";
    private const IF_HELD = "if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end ";
    private const WRITE = self::IF_HELD . "redis.call('SET', KEYS[2], ARGV[2], 'EX', ARGV[3]) return 1";
    private const DESTROY = self::IF_HELD . "redis.call('DEL', KEYS[2]) return 1";
    private const RENEW = self::IF_HELD . "return redis.call('PEXPIRE', KEYS[1], ARGV[2])";
    private const UNLOCK = self::IF_HELD . "return redis.call('DEL', KEYS[1])";

    /**
     * One handler serves every request, so what it holds is kept by scope.
     *
     * @var \WeakMap<Scope, array{id: string, token: string, renewal: TimerInterface}>
     */
    private \WeakMap $locks;
    private ?Redis $redis;

    /** @param string $address HOST:PORT */
    public function __construct(
        private readonly string $address,
        private readonly float $longestWait = 30.0,
        private readonly float $lease = 15.0,
    ) {
        if (!extension_loaded('redis')) {
            throw new RuntimeException("Sessions in Redis need the redis extension: Debian's package is php-redis");
        }
        $this->locks = new \WeakMap();
        $this->redis = $this->connect();
    }

    public function open(string $path, string $name): bool
    {
        return true;
    }

    public function read(string $id): string
    {
        $scope = Scope::getCurrent();
        // zend_call_function() skips close() while an exception from write() is pending.
        if (($this->locks[$scope]['id'] ?? $id) !== $id) {
            $this->close();
        }
        // session_reset() reads again under the lock that it holds.
        $token = $this->locks[$scope]['token'] ?? bin2hex(random_bytes(16));
        $lease = (int) ($this->lease * 1000);
        $deadline = Clock::now() + $this->longestWait;
        while (!is_string($data = $this->run(self::LOCK_AND_READ, $id, $token, $lease))) {
            if (Clock::now() > $deadline) {
                throw new RuntimeException("The session is still locked by another request after $this->longestWait s");
            }
            Interleaving::sleep(random_int(2, 20) / 1000);
        }
        $this->locks[$scope] ??= ['id' => $id, 'token' => $token, 'renewal' => $this->renew($id, $token, $lease)];
        return $data;
    }

    public function write(string $id, string $data): bool
    {
        return $this->runLocked(self::WRITE, $id, $data, max(1, (int) ini_get('session.gc_maxlifetime')));
    }

    public function updateTimestamp(string $id, string $data): bool
    {
        return $this->write($id, $data);
    }

    public function destroy(string $id): bool
    {
        return $this->runLocked(self::DESTROY, $id);
    }

    public function close(): bool
    {
        $scope = Scope::getCurrent();
        $lock = $this->locks[$scope] ?? null;
        if ($lock !== null) {
            unset($this->locks[$scope]);
            Loop::cancelTimer($lock['renewal']);
            $this->run(self::UNLOCK, $lock['id'], $lock['token']);
        }
        return true;
    }

    public function validateId(string $id): bool
    {
        return $this->run(self::EXISTS, $id, '') !== 0;
    }

    /** Redis expires sessions by itself. */
    public function gc(int $max_lifetime): int
    {
        return 0;
    }

    /** The timer is the root's, or it would keep the request's scope, and so the lock, alive. */
    private function renew(string $id, string $token, int $lease): TimerInterface
    {
        $holder = \WeakReference::create(Scope::getCurrent());
        $renew = function (TimerInterface $timer) use ($holder, $id, $token, $lease): void {
            try {
                if ($holder->get() === null || $this->run(self::RENEW, $id, $token, $lease) === 0) {
                    Loop::cancelTimer($timer);
                }
            } catch (RuntimeException $error) {
                error_log("Cannot renew a session lock: {$error->getMessage()}");
            }
        };
        $timer = Scope::getRootScope()->run(Loop::addPeriodicTimer(...), $this->lease / 3, $renew);
        assert($timer instanceof TimerInterface);
        return $timer;
    }

    private function runLocked(string $script, string $id, string|int ...$arguments): bool
    {
        $lock = $this->locks[Scope::getCurrent()] ?? null;
        return $lock !== null && $lock['id'] === $id && $this->run($script, $id, $lock['token'], ...$arguments) === 1;
    }

    private function run(string $script, string $id, string $token, string|int ...$arguments): mixed
    {
        $redis = $this->redis ??= $this->connect();
        try {
            $result = $redis->eval($script, ["session-lock:$id", "session:$id", $token, ...$arguments], 2);
        } catch (\RedisException $error) {
            // php-redis never revives a failed connection, and a late reply would pass for the next request's.
            $this->redis = null;
            throw new RuntimeException("Redis: {$error->getMessage()}", 0, $error);
        }
        return $result !== false ? $result : throw new RuntimeException("Redis: {$redis->getLastError()}");
    }

    private function connect(): Redis
    {
        $parts = parse_url("tcp://$this->address");
        if (!isset($parts['host'], $parts['port'])) {
            throw new \InvalidArgumentException("The address of Redis must be HOST:PORT, not \"$this->address\"");
        }
        $redis = new Redis();
        try {
            $redis->connect($parts['host'], $parts['port'], 2.0, null, 0, 2.0);
        } catch (\RedisException $error) {
            throw new RuntimeException("Cannot reach Redis at $this->address: {$error->getMessage()}", 0, $error);
        }
        return $redis;
    }
}

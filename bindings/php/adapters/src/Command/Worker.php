<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

use React\EventLoop\Loop;
use Scope\Adapters\Frameworks\Application;
use Scope\Adapters\Frameworks\UnusableApplication;
use Scope\Adapters\Http\AccessLog;
use Scope\Adapters\Http\InstancePool;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\MemoryBudget;
use Scope\Adapters\Http\Server;
use Scope\Adapters\Http\StaticFiles;

use function Scope\Adapters\install;

/**
 * One worker process: boots the application, then serves it as the supervisor directs.
 *
 * @internal
 */
final class Worker
{
    private const REPORT_SECONDS = 0.5;
    private const SHEDDING_SECONDS = 0.5;
    private const MOST_DESCRIPTORS = 65536;
    private const LEAST_BODY_BYTES = 16 << 20;

    private readonly Channel $supervisor;
    private readonly string $folder;
    private readonly string $public;
    private readonly CpuMeter $cpu;
    private InstancePool $pool;
    private Server $server;
    private ?Listener $listener = null;
    private Phase $phase = Phase::Booting;
    private int $size = 1;
    private int $connectionsInUse = 0;
    private int $cpuPercent = 0;
    private bool $isShedding = false;
    private bool $isReportDue = false;
    private float $lateAt = 0.0;

    public function __construct(private readonly Options $options, private readonly string $app)
    {
        $this->supervisor = new Channel(self::inherited(Channel::DESCRIPTOR));
        $this->folder = is_dir($app) ? $app : dirname($app);
        $this->public = $options->public ?? (is_dir("$this->folder/public") ? "$this->folder/public" : '');
        $this->cpu = new CpuMeter();
    }

    public function run(): void
    {
        // A terminal sends its signals to the workers too.
        pcntl_signal(SIGHUP, static fn () => null);
        $this->prepareProcess();
        install();
        try {
            $this->boot();
            $this->server = $this->makeServer();
        } catch (\Throwable $error) {
            // ReactPHP would run its loop at shutdown.
            Loop::stop();
            throw $error;
        }
        $this->server->onQueue($this->reportSoon(...));
        $this->pool->onProgress($this->reportIfLate(...));
        $this->server->onDrain($this->noteDrain(...));
        // Where the boot itself takes most of the memory, a new worker would be no better off.
        if (memory_get_usage() < MemoryBudget::limit() / 2) {
            $this->server->onLeak($this->makeWay(...));
        }
        foreach ([SIGTERM, SIGINT, SIGQUIT] as $signal) {
            Loop::addSignal($signal, $this->drain(...));
        }
        Loop::addReadStream($this->supervisor->stream, $this->obey(...));
        Loop::addPeriodicTimer(self::REPORT_SECONDS, $this->measureAndReport(...));
        $this->phase = Phase::Ready;
        $this->report();
        Loop::run();
    }

    /** @return resource */
    private static function inherited(int $descriptor)
    {
        return @fopen("php://fd/$descriptor", 'r+')
            ?: throw new \RuntimeException('Only the supervisor starts workers');
    }

    /** Makes the process look to the application as it would under php-fpm. */
    private function prepareProcess(): void
    {
        $hard = posix_getrlimit()['hard openfiles'] ?? null;
        if (is_int($hard)) {
            posix_setrlimit(POSIX_RLIMIT_NOFILE, min($hard, self::MOST_DESCRIPTORS), $hard);
        }
        chdir(is_dir($this->app) ? $this->documentRoot() : $this->folder);
        $_SERVER = $this->scriptVariables() + getenv();
    }

    private function documentRoot(): string
    {
        return ($this->public === '' ? false : realpath($this->public)) ?: $this->folder;
    }

    /** @return array<string, string> */
    private function scriptVariables(): array
    {
        return [
            'DOCUMENT_ROOT' => $this->documentRoot(),
            'SCRIPT_FILENAME' => $this->documentRoot() . '/index.php',
            'SCRIPT_NAME' => '/index.php',
            'PHP_SELF' => '/index.php',
            'SERVER_SOFTWARE' => 'scope-server',
        ];
    }

    private function boot(): void
    {
        try {
            $this->pool = new InstancePool(Application::load($this->app));
            $this->resize($this->size);
            $this->pool->warm();
            // A project that declares a function in its routes boots only once, which load would show too late.
            if (is_dir($this->app)) {
                $this->pool->closeIdle();
                $this->pool->warm();
            }
        } catch (\Throwable $error) {
            $isExplained = $error instanceof UnusableApplication;
            throw $isExplained ? $error : new \RuntimeException("$this->app failed to boot: $error");
        }
    }

    private function makeServer(): Server
    {
        $log = $this->options->accessLog;
        /** @var array<string, string> $environment with what APP's file has added */
        $environment = array_filter($_SERVER, is_string(...));
        return new Server(
            $this->pool,
            $this->scriptVariables(),
            max(self::LEAST_BODY_BYTES, ini_parse_quantity((string) ini_get('post_max_size'))),
            environment: $environment,
            deadline: $this->options->deadline,
            files: $this->public === '' ? null : new StaticFiles($this->public),
            accessLog: $log === null ? null : new AccessLog($log === '-' ? STDOUT : $log),
            statusPath: $this->options->status,
        );
    }

    private function obey(): void
    {
        foreach ($this->supervisor->receive() as $order) {
            match ($order[0]) {
                Channel::SERVE => $this->serve(),
                Channel::RESIZE => $this->resize((int) $order[1]),
                Channel::SHED => $this->shed((int) $order[1]),
                default => $this->drain(),
            };
        }
        if ($this->supervisor->isOpen) {
            $this->report();
        } else {
            Loop::removeReadStream($this->supervisor->stream);
            $this->drain();
        }
    }

    private function serve(): void
    {
        if ($this->phase === Phase::Ready) {
            $this->phase = Phase::Serving;
            $socket = self::inherited(Channel::SOCKET_DESCRIPTOR);
            $this->server->listen($this->listener = new Listener($socket, $this->options->connections));
            $this->resize($this->size);
        }
    }

    /** Requests for which the supervisor may yet grant an instance are not refused. */
    private function resize(int $size): void
    {
        $this->size = $size;
        $this->pool->resize($size, $this->options->queue + $this->options->instances - $size);
        $this->listenIfAble();
    }

    /** Only for a moment, as the workers that should take the clients may not. */
    private function shed(int $connections): void
    {
        $this->setSurplus($connections);
        Loop::addTimer(self::SHEDDING_SECONDS, fn () => $this->setSurplus(0));
    }

    private function setSurplus(int $connections): void
    {
        $this->server->shed($connections);
        $this->isShedding = $connections > 0;
        $this->listenIfAble();
    }

    /** New clients are better off with a worker that has an instance, and no more than its share of them. */
    private function listenIfAble(): void
    {
        $this->size === 0 || $this->isShedding ? $this->listener?->pause() : $this->listener?->resume();
    }

    private function drain(): void
    {
        $this->server->drain($this->options->grace);
    }

    /** It would otherwise serve one request at a time, until one met the limit. */
    private function makeWay(): void
    {
        if ($this->phase === Phase::Serving) {
            Log::write('Worker ' . getmypid() . ' has leaked most of its memory_limit, and is replaced');
            $this->drain();
        }
    }

    private function noteDrain(bool $isRetiring): void
    {
        if ($isRetiring) {
            Log::write('Worker ' . getmypid() . ' retires, and is replaced');
        }
        $this->phase = Phase::Draining;
        $this->report();
    }

    private function reportSoon(): void
    {
        if (!$this->isReportDue) {
            $this->isReportDue = true;
            Loop::futureTick($this->report(...));
        }
    }

    /** Under load one turn of the loop can boot and serve for seconds, which is no stall. */
    private function reportIfLate(): void
    {
        if (hrtime(true) > $this->lateAt) {
            $this->report();
        }
    }

    private function measureAndReport(): void
    {
        $this->connectionsInUse = $this->server->connectionsInUse();
        $this->cpuPercent = $this->cpu->percent();
        $this->report();
    }

    private function report(): void
    {
        $this->lateAt = hrtime(true) + 2e9 * self::REPORT_SECONDS;
        $this->isReportDue = false;
        $status = $this->server->status();
        $requests = (int) $status['requests'] + (int) $status['queued'];
        $load = [$requests, $this->connectionsInUse, $this->cpuPercent];
        $this->supervisor->send($this->phase->value, $this->size, (int) $status['instances'], ...$load);
    }
}

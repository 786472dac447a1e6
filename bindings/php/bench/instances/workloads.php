<?php

// The workloads of table.php. Usage: workloads.php NAME INSTANCES,CLASSES,STATICS,UNUSED COUNT

declare(strict_types=1);

use Scope\Instance;

final class SilentExchange implements Scope\Exchange
{
    public int $status = 0;

    public function read(int $length): string
    {
        return '';
    }

    public function start(int $status, array $headers): void
    {
        $this->status = $status;
    }

    public function write(string $bytes): bool
    {
        return true;
    }

    public function sleep(float $seconds): void
    {
    }
}

function serve_in(Instance $instance, Closure $handler): int
{
    $variables = ['REQUEST_METHOD' => 'GET', 'REQUEST_URI' => '/login', 'HTTP_HOST' => 'shop.example'];
    Scope\serve($handler, $variables, $exchange = new SilentExchange(), $instance);
    return $exchange->status;
}

/** @param Closure(Closure): mixed $enter calls its argument where the fiber is to wait */
function instance_switches(int $count, Closure $enter): void
{
    $fiber = new Fiber($enter);
    $fiber->start(static function (): void {
        while (Fiber::suspend()) {
            continue;
        }
    });
    for ($i = 0; $i < $count; $i += 2) {
        $fiber->resume(true);
    }
    $fiber->resume(false);
}

function switches_in_laravel(int $count): void
{
    $folder = dirname(__DIR__, 2) . '/tests/apps/laravel';
    require "$folder/vendor/autoload.php";
    // A sweep of old sessions, which comes at random, would decide the count.
    $_SERVER = ['SESSION_DRIVER' => 'array', 'SESSION_LOTTERY' => '0'] + $_SERVER;
    $instance = new Instance();
    $handler = $instance->run(Scope\Adapters\Frameworks\Application::load($folder));
    serve_in($instance, $handler) === 200 || throw new RuntimeException('Laravel did not answer');
    instance_switches($count, static fn (Closure $wait) => serve_in($instance, static fn () => [$handler(), $wait()]));
}

function declare_program(int $classes, int $statics, int $unused): void
{
    $each = static fn (int $count, string $code): string
        => implode(array_map(static fn (int $i): string => str_replace('#', "$i", $code), $count ? range(1, $count) : []));
    eval($each($classes, 'class Plain# {}')
        . $each($statics, 'class Used# { static $value = []; } Used#::$value[] = #;')
        . $each($unused, 'class Unused# { static $value; }'));
}

function load_classes(int $count): void
{
    for ($i = 0; $i < $count; $i++) {
        class_exists("Loaded$i");
    }
}

function repeat(int $count, Closure $action): void
{
    while ($count-- > 0) {
        $action();
    }
}

function measure(string $name, string $sizes, int $count): void
{
    [$instances, $classes, $statics, $unused] = array_map('intval', explode(',', $sizes));
    declare_program($classes, $statics, $unused);
    $name === 'load' && spl_autoload_register(static function (string $class): void {
        eval("class $class { static \$value; } $class::\$value = 1;");
    });
    $all = [];
    repeat($instances, static function () use (&$all): void {
        $all[] = new Instance();
    });
    $start = hrtime(true);
    match ($name) {
        'plain_fibers' => instance_switches($count, static fn (Closure $wait) => $wait()),
        'laravel' => switches_in_laravel($count),
        'switch' => instance_switches($count, static fn (Closure $wait) => serve_in($all[0], $wait)),
        'request' => repeat($count, static fn () => serve_in($all[0], static fn () => null)),
        'load' => $all[0]->run(static fn () => load_classes($count)),
        'life' => repeat($count, static fn () => (new Instance())->close()),
        default => throw new InvalidArgumentException("No workload is named $name"),
    };
    echo hrtime(true) - $start;
}

measure($argv[1] ?? '', $argv[2] ?? '', (int) ($argv[3] ?? 0));

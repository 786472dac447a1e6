<?php

// Runs a script beside Swoole, which $SWOOLE_SO names, or beside its stand-in.

require_once __DIR__ . '/../../child.inc';

function skip_without_swoole(): void
{
    getenv('SWOOLE_SO') || exit('skip needs a build of Swoole in $SWOOLE_SO');
}

function swoole_settings(): array
{
    return [...loading('sockets'), ...loading('curl'), 'extension=' . getenv('SWOOLE_SO')];
}

function run_beside(array $settings, string $code, array $environment = []): string
{
    // The tests of serve() use this too, and the build without it has no such file.
    $server = __DIR__ . '/../../serve/server.inc';
    $prelude = 'require ' . var_export(is_file($server) ? $server : __DIR__ . '/../../scopes.inc', true) . ';
        if (class_exists(Swoole\Coroutine::class)) {
            function coroutine_create($body) { return Swoole\Coroutine::create($body); }
            function coroutine_yield() { Swoole\Coroutine::yield(); }
            function coroutine_resume($id) { Swoole\Coroutine::resume($id); }
            register_shutdown_function(Swoole\Event::wait(...));
        }';
    file_put_contents($file = temporary_folder() . '/script.php', "<?php $prelude\n$code");
    return str_replace($file, 'script', php($settings, [$file], $environment));
}

function with_swoole(string $code, string ...$settings): void
{
    echo run_beside([...swoole_settings(), ...with_scope(), ...$settings], $code);
}

// What the stand-in and Swoole itself must both pass.
function check_reports(array $runtime): void
{
    $overlap = '$ids = [];
        foreach (scopes("a", "b") as $scope) {
            $ids[] = coroutine_create(fn () => report_error(fn () => $scope->run(function () use (&$ids) {
                $_GET["name"] = name_of(Scope::getCurrent());
                $child = coroutine_create(function () { coroutine_yield(); echo "child of $_GET[name], "; });
                coroutine_yield();
                coroutine_resume($child);
                echo "$_GET[name]: ";
            })));
        }
        ini_get("swoole.enable_fiber_mock") && array_map("coroutine_resume", $ids);';
    $both = [...$runtime, ...with_scope()];
    echo "- in either order\n", run_beside($both, $overlap), run_beside([...with_scope(), ...$runtime], $overlap);
    echo "- turned off\n", run_beside([...$both, 'swoole.enable_fiber_mock=0'], $overlap);
    echo "- an older coroutine\n", run_beside([...$both, 'swoole.enable_fiber_mock=0'], '
        $enter = fn () => report_error(fn () => (new Scope())->run(fn () => null));
        $old = coroutine_create(fn () => [coroutine_yield(), $enter()]);
        ini_set("swoole.enable_fiber_mock", "1");
        coroutine_resume($old);
        coroutine_create($enter);');
    echo "- turned off in a coroutine\n", run_beside($both, '
        $waiting = (new Scope())->run(fn () => coroutine_create(fn () => coroutine_yield()));
        var_dump(@ini_set("swoole.enable_fiber_mock", "0"));
        coroutine_resume($waiting);
        coroutine_create(function () {
            ini_set("swoole.enable_fiber_mock", "0");
            coroutine_create(fn () => report_error(fn () => (new Scope())->run(fn () => null)));
        });');
}

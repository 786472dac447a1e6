<?php

// The child of opcache.phpt. Its arguments are a case and a folder.

require __DIR__ . '/../server.inc';

function write(string $name, string $code, int $age): string
{
    file_put_contents($path = "{$GLOBALS['argv'][2]}/$name.php", "<?php $code");
    touch($path, time() - $age);
    return $path;
}

function answer(Closure $page): string
{
    return serve(fn () => print json_encode($page()))->body . ' ';
}

Scope\on_retire(fn (string $reason) => print "($reason) ");
$page = write('page', 'return "old";', 100);
$argv[1] === 'at boot' && opcache_reset();
echo answer(fn () => require $page);
switch ($argv[1]) {
    case 'clock':
        write('page', 'return "new";', 50);
        $fresh = write('fresh', 'return 1;', 0);
        time_sleep_until(time() + 2.05);
        echo answer(fn () => [require $page, require $fresh, opcache_is_script_cached($fresh)]);
        break;
    case 'reset':
        $running = begin(fn () => print require write('running', 'Fiber::suspend(); return "goes on";', 100), $client = new Client());
        write('page', 'return "new";', 50);
        echo answer(fn () => require $page), answer(opcache_reset(...));
        echo answer(fn () => [require $page, opcache_is_script_cached($page)]);
        finish($running);
        echo $client->body;
        break;
    case 'at boot':
        echo answer(fn () => opcache_is_script_cached($page));
        break;
    case 'release':
        $link = fn ($target) => exec('ln -sfn ' . escapeshellarg($target) . ' ' . escapeshellarg("$argv[2]/current.php"));
        $link($page);
        echo answer(fn () => require "$argv[2]/current.php");
        $link(write('next', 'return "new";', 100));
        echo answer(opcache_reset(...)), answer(fn () => require "$argv[2]/current.php");
        break;
    case 'enable':
        $is_on = fn () => opcache_get_status(false)['opcache_enabled'];
        together(
            off: function () use ($is_on) {
                ini_set('opcache.enable', '0');
                Fiber::suspend();
                var_export($is_on());
            },
            on: fn () => var_export($is_on()),
        );
        echo answer($is_on);
        break;
    case 'full':
        for ($i = 0; !Scope\is_retiring() && $i < 500; $i++) {
            serve(fn () => require write("page$i", "return $i;", 100));
        }
        var_export($i > 50 && $i < 500);
        break;
}

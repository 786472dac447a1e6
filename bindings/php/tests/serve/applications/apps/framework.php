<?php

// Serves a project of tests/apps in one process. Usage: framework.php FOLDER ADDRESS INSTANCES
// With no instances, all requests share one booted application, which no real server should do.

use Scope\Adapters\Frameworks\Application;
use Scope\Adapters\Http\InstancePool;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;

[, $folder, $address, $instances] = $argv;
require "$folder/vendor/autoload.php";
Scope\Adapters\install();

function cpu_seconds(): float
{
    $usage = getrusage();
    return $usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']
        + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6;
}

$_SERVER = getenv();
$application = Application::load($folder);
$boot = static function () use ($application): Closure {
    $handler = $application();
    return static function () use ($handler): void {
        if ($_SERVER['REQUEST_URI'] === '/memory') {
            [$runs, $start] = [gc_status()['runs'], cpu_seconds()];
            gc_collect_cycles();
            echo json_encode([
                'bytes' => memory_get_usage(),
                'runs_before' => $runs,
                'runs' => gc_status()['runs'],
                'cpu' => $start,
                'collecting' => cpu_seconds() - $start,
            ]);
        } else {
            $handler();
        }
    };
};
$server = new Server(
    $instances ? new InstancePool($boot, (int) $instances, idleSeconds: 3600) : $boot(),
    ['SCRIPT_NAME' => '/index.php', 'SCRIPT_FILENAME' => "$folder/public/index.php"],
    environment: getenv(),
    statusPath: '/status',
);
$server->listen(new Listener($address));

<?php

// Serves an application on Swoole's server, in one worker. Usage: swoole.php ADDRESS APP INSTANCES
// APP is a project's folder, or a file that returns a handler. With no instances, all requests share it.

use Scope\Adapters\Frameworks\Application;
use Scope\Adapters\Swoole\InstancePool;
use Scope\Adapters\Swoole\RequestCallback;

[, $address, $app, $instances] = $argv;
$project = is_dir($app) ? $app : dirname(__DIR__);
require "$project/vendor/autoload.php";

$_SERVER = getenv();
$application = is_dir($app) ? Application::load($app) : static fn () => require $app;
$boot = static function () use ($application): Closure {
    $handler = $application();
    return static fn () => $_SERVER['REQUEST_URI'] === '/memory'
        ? print(0 * gc_collect_cycles() + memory_get_usage())
        : $handler();
};

[$host, $port] = explode(':', $address);
$server = new Swoole\Http\Server($host, (int) $port);
$server->set(['worker_num' => 1, 'log_level' => SWOOLE_LOG_WARNING, 'max_wait_time' => 5]);
getenv('HOOKS') && $server->set(['hook_flags' => array_sum(array_map(constant(...), explode('|', getenv('HOOKS'))))]);
getenv('HTTP2') && $server->set(['open_http2_protocol' => true]);
$server->on('request', new RequestCallback(
    $server,
    $instances ? new InstancePool($boot, (int) $instances, queue: (int) $instances) : $boot(),
    ['SCRIPT_NAME' => '/index.php', 'SCRIPT_FILENAME' => "$app/public/index.php"],
));
$server->start();

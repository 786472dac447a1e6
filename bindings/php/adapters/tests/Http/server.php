<?php

// The server that the tests talk to. Its argument is JSON: the arguments of Server, and those taken out below.

use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use React\Promise\Promise;
use Scope\Adapters\Http\{AccessLog, InstancePool, Listener, Server, StaticFiles};
use Scope\Adapters\React\ScopedLoop;

// react/async 4.0 uses syntax that PHP 8.4 deprecates.
error_reporting(E_ALL & ~E_DEPRECATED);

require __DIR__ . '/../../vendor/autoload.php';

$options = json_decode($argv[1], true) + ['maxBodyBytes' => 64 << 20, 'statusPath' => '/status'];
$take = static function (string $name) use (&$options): mixed {
    $value = $options[$name] ?? null;
    unset($options[$name]);
    return $value;
};
// Without install(), the loop itself watches the clients' sockets.
$take('withoutRevolt') ? ScopedLoop::install(new StreamSelectLoop()) : Scope\Adapters\install();
if ($descriptors = $take('descriptors')) {
    posix_setrlimit(POSIX_RLIMIT_NOFILE, $descriptors, $descriptors);
}

$sleep = static function (float $seconds = 0.001): void {
    React\Async\await(new Promise(fn ($resolve) => Loop::addTimer($seconds, fn () => $resolve(null))));
};
// Tells the test that the handler has got here, and goes on when the test says so.
$meet = static function (string $name, Closure $sleep): void {
    touch("at-$name");
    while (!file_exists($name)) {
        $sleep();
    }
};
$block = static fn () => usleep(1000);
$state = (object) ['handled' => 0, 'aborted' => 0, 'inside' => 0, 'overlaps' => 0, 'pieces' => 0];

$page = static function (string $page) use ($sleep, $meet, $block, $state, &$server, &$pool): void {
    switch ($page) {
        case 'mirror':
            echo json_encode(['server' => $_SERVER, 'get' => $_GET, 'post' => $_POST, 'cookie' => $_COOKIE]);
            break;
        case 'state':
            echo json_encode(['others' => $server->requests() - 1, 'peak' => memory_get_peak_usage()] + (array) $state);
            break;
        case 'whole':
            echo 'one two';
            break;
        case 'kilobytes':
            echo str_repeat('x', 10000);
            break;
        case 'stream':
            foreach (['one ', 'two'] as $part) {
                echo $part;
                flush();
                $sleep();
            }
            break;
        case 'ticks':
            register_shutdown_function(static fn () => touch('ticks-ended'));
            for ($tick = 0; $tick < ($_GET['ticks'] ?? INF); $tick++) {
                echo '.';
                flush();
                isset($_GET['blocking']) ? usleep(20000) : $sleep(0.02);
            }
            break;
        case 'linger':
            echo 'done';
            flush();
            while ($state->handled === 1) {
                $sleep();
            }
            echo 'too much';
            break;
        case 'digest':
            echo hash_file('md5', 'php://input');
            break;
        case 'download':
            register_shutdown_function(static fn () => $state->aborted += connection_aborted());
            for ($piece = 0; $piece < $_GET['pieces']; $piece++, $state->pieces++) {
                echo str_repeat(chr($piece % 256), 1 << 16);
            }
            break;
        case 'callback':
            Loop::futureTick(static fn () => print(str_repeat('x', 1 << 20)));
            $sleep();
            break;
        case 'session':
            touch('at-session');
            session_start();
            break;
        case 'flush':
            flush();
            break;
        case 'finish':
            fastcgi_finish_request();
            break;
        case 'wait':
        case 'block':
            $meet($_GET['for'], $page === 'wait' ? $sleep : $block);
            break;
        case 'mark':
            touch('mark');
            break;
        case 'drain':
            $server->drain((float) ($_GET['seconds'] ?? 30));
            break;
        case 'resize':
            $pool->resize((int) $_GET['size'], 10);
            break;
        case 'memory':
            echo strlen(str_repeat('x', (int) $_GET['bytes']));
            break;
        case 'cancel':
            Scope\cancel(Scope::getCurrent());
            $sleep();
            break;
        case 'exit':
            exit;
        case 'apologize':
            register_shutdown_function(static fn () => [print('sorry'), flush(), fastcgi_finish_request()]);
            break;
        case 'throw':
            throw new Exception('Thrown by the page');
        case 'fatal':
            eval('class Twice { function a() {} function A() {} }');
    }
};

// ?page= lists the steps of a request.
$handler = static function () use ($page, $sleep, $state): void {
    $steps = explode(',', $_GET['page'] ?? 'mirror');
    $state->handled += (int) ($steps !== ['state']);
    $state->overlaps += (int) ($state->inside++ > 0);
    register_shutdown_function(static fn () => $state->inside--);
    http_response_code((int) ($_GET['status'] ?? 200));
    foreach ($_GET['headers'] ?? [] as $header) {
        header($header, false);
    }
    if (isset($_GET['wait'])) {
        $sleep((float) $_GET['wait']);
    }
    foreach ($steps as $step) {
        $page($step);
    }
};

if (($limits = $take('pool')) !== null) {
    $boot = static function () use ($handler): Closure {
        file_exists('broken-boot') && throw new Exception('The boot is broken');
        $GLOBALS['instance'] = bin2hex(random_bytes(4));
        register_shutdown_function(static fn () => file_put_contents('closed', '.', FILE_APPEND));
        return static function () use ($handler): void {
            header("X-Instance: $GLOBALS[instance]");
            $handler();
        };
    };
    $handler = $pool = new InstancePool($boot, ...$limits);
}
$address = $take('listen') ?? '127.0.0.1:0';
$listener = $take('reactSocket')
    ? new React\Socket\SocketServer($address, $take('context') ?? [], ScopedLoop::install())
    : new Listener($address === 'inherited' ? fopen('php://fd/3', 'r+') : $address, $take('connections') ?? 100);
$options['files'] = isset($options['files']) ? new StaticFiles($options['files']) : null;
$options['accessLog'] = isset($options['accessLog']) ? new AccessLog($options['accessLog']) : null;
$server = new Server($handler, ['SCRIPT_NAME' => '/index.php'], ...$options);
$server->onDrain(static fn (bool $isRetiring) => touch($isRetiring ? 'retiring' : 'draining'));
$server->onQueue(static fn () => touch('queued'));
$server->listen($listener);
fwrite(STDOUT, $listener->getAddress() . "\n");
// Ends with the test's process, even if that crashes.
Loop::addReadStream(STDIN, Loop::stop(...));
Loop::run();

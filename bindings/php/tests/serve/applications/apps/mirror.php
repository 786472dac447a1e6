<?php

// Sets a request's state, lets others run, and reports what it then finds. Visitor knows the answer.

$loop = require __DIR__ . (extension_loaded('swoole') ? '/on-swoole.php' : '/on-react.php');
$scopes = new WeakMap();
$busiest = 0;

// For the control: every request keeps its state in one place, as in a server without scopes.
$shared = get_cfg_var('mirror.shared') ? require __DIR__ . '/shared-state.php' : null;
$withState = static fn (Closure $code) => $shared === null ? $code() : $shared->run($code);

$pause = static function () use ($loop): void {
    match (mt_rand(0, 3)) {
        0, 1 => null,
        2 => $loop->sleep(0),
        3 => $loop->sleep(mt_rand(1, 20) / 1000),
    };
};

$observe = static function (): string {
    $upload = $_FILES['file']['tmp_name'] ?? '';
    return json_encode([
        'input' => [
            $_GET['token'] ?? null,
            $_POST['token'] ?? null,
            $_REQUEST['token'] ?? null,
            $_COOKIE['token'] ?? null,
            $_SERVER['HTTP_X_TOKEN'] ?? null,
            filter_input(INPUT_GET, 'token'),
            file_get_contents('php://input'),
            is_uploaded_file($upload) ? file_get_contents($upload) : null,
        ],
        'session' => [$_SESSION['owner'] ?? null, $_SESSION['token'] ?? null],
        'session id' => session_id(),
        'visits' => $_SESSION['visits'] ?? null,
        'headers' => [getallheaders()['X-Token'] ?? null, ...preg_grep('/^X-Token:/', headers_list())],
        'timezone' => (new DateTime())->format('e'),
        'locale' => Locale::getDefault(),
        'ini' => ini_get('user_agent'),
    ]);
};
$report = static fn () => print($withState($observe) . "\n");

return static function () use ($loop, $scopes, &$busiest, $shared, $withState, $pause, $report): void {
    $order = json_decode(getallheaders()['X-Order'] ?? 'null', true);
    if ($order === null) {
        gc_collect_cycles();
        // Each upload's name stays in PHP's realpath cache, up to realpath_cache_size.
        clearstatcache(true);
        echo json_encode(['heap' => memory_get_usage(), 'scopes' => count($scopes), 'busiest' => $busiest]);
        return;
    }
    $scopes[Scope::getCurrent()] = true;
    $busiest = max($busiest, count($scopes));
    $token = $order['token'];

    $input = [$_GET, $_POST, $_REQUEST, $_COOKIE, $_SERVER];
    $shared?->run(static fn () => [$_GET, $_POST, $_REQUEST, $_COOKIE, $_SERVER] = $input);
    $withState(static function () use ($order, $token): void {
        date_default_timezone_set($order['timezone']);
        Locale::setDefault($order['locale']);
        ini_set('user_agent', $token);
        header("X-Token: $token");
        setcookie('token', $token);
    });
    register_shutdown_function(static fn () => print("shutdown $token\n"));
    $pause();

    $withState(static function () use ($order, $token): void {
        session_status() === PHP_SESSION_ACTIVE || session_start();
        $_SESSION['owner'] ??= $order['visitor'];
        $_SESSION['visits'] = ($_SESSION['visits'] ?? 0) + 1;
        $_SESSION['token'] = $token;
    });
    ob_start(static fn (string $output) => str_replace('TOKEN', $token, $output));
    echo "buffer TOKEN\n";
    $pause();
    ob_end_flush();

    $reportLater = static function () use ($pause, $report): void {
        $pause();
        $report();
    };
    switch ($order['ending']) {
        case 'return':
            $report();
            break;
        case 'child fiber':
            $loop->spawn($reportLater)();
            break;
        case 'exit':
            $report();
            exit;
        case 'exit in child fiber':
            $loop->spawn(static function () use ($reportLater): void {
                $reportLater();
                exit;
            });
            $loop->sleep(0.025);
            break;
        case 'exit in timer':
            $loop->soon(static function () use ($report): void {
                $report();
                exit;
            });
            $loop->sleep(0.001);
            break;
        case 'handled exception':
            set_exception_handler(static function (Throwable $error) use ($report, $token): void {
                http_response_code($error->getMessage() === $token ? 418 : 500);
                $report();
            });
            $pause();
            throw new RuntimeException($token);
        case 'uncaught exception':
            ini_set('log_errors', '0');
            $reportLater();
            throw new RuntimeException($token);
        case 'stream':
            $report();
            for ($part = 0; $part < 3; $part++) {
                ob_flush();
                flush();
                $loop->sleep(mt_rand(0, 5) / 1000);
                echo "part $token\n";
            }
            return;
    }
    echo "end $token\n";
};

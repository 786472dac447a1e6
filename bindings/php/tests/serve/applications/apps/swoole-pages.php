<?php

// The pages that SwooleTest asks for.

$stop = static function (): void {
    if (!isset($_GET['cancel'])) {
        exit('bye');
    }
    Scope\cancel(Scope::getCurrent());
};

return static function () use ($stop): void {
    static $served = 0;
    switch (parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH)) {
        case '/headers':
            header('X-Twice: 1');
            header('X-Twice: 2', false);
            header('Content-Length: 1');
            http_response_code(299);
            echo json_encode([$_SERVER['HTTP_X_TWICE'], $_COOKIE, $_SERVER['HTTP_X_USER'] ?? null, $_SERVER['SERVER_NAME']]);
            break;
        case '/kept-alive':
            header('connection: keep-alive');
            header('Keep-Alive: timeout=5');
            echo $_SERVER['SERVER_PROTOCOL'];
            break;
        case '/transfer':
            curl_multi_add_handle($all = curl_multi_init(), $one = curl_init($_GET['url']));
            do {
                curl_multi_exec($all, $running);
            } while ($running);
            break;
        case '/digest':
            echo hash_file('md5', $_FILES['file']['tmp_name'] ?? 'php://input');
            break;
        case '/endless':
            register_shutdown_function(touch(...), $_GET['ended']);
            while (Swoole\Coroutine::sleep(0.001)) {
                echo "tick\n";
                flush();
            }
            break;
        case '/flood':
            register_shutdown_function(touch(...), $_GET['ended']);
            for ($i = 0; $i < 2000; $i++) {
                echo str_repeat('x', 65536);
            }
            break;
        case '/silent':
            header('Content-Type: text/event-stream');
            flush();
            Swoole\Coroutine::sleep(600);
            break;
        case '/status':
            http_response_code((int) $_GET['code']);
            break;
        case '/stream':
            echo 'one ';
            flush();
            echo str_repeat('x', 200_000);
            break;
        case '/cut':
            echo 'one ';
            flush();
            Swoole\Coroutine::sleep(0.05);
            eval(isset($_GET['throw']) ? 'throw new Exception();' : 'function once() {} function once() {}');
            break;
        case '/early':
            echo 'done';
            fastcgi_finish_request();
            Swoole\Coroutine::sleep(600);
            break;
        case '/nap':
            Swoole\Coroutine::sleep($_GET['for'] / 1000);
            echo "napped $_GET[for];";
            break;
        case '/woken':
            Swoole\Timer::after(1, $stop);
            Swoole\Coroutine::sleep(600);
            break;
        case '/fatal':
            ini_set('log_errors', '0');
            eval("function once() {} function once() {}");
            break;
        case '/count':
            // Only Swoole's hook lets the others run meanwhile.
            usleep((int) ($_GET['microseconds'] ?? 0));
            echo getmypid(), ' ', ++$served;
    }
};

<?php

// One request to the example's application, which php-cgi repeats as a php-fpm worker would.

declare(strict_types=1);

$checked = getenv('APP_DATA') . '/checked-' . getmypid();
if (!is_file($checked)) {
    require __DIR__ . '/check-mode.php';
    touch($checked);
}

$_SERVER = ['REQUEST_METHOD' => 'GET', 'REQUEST_URI' => '/symfony/Ada', 'HTTP_HOST' => 'localhost'];
require __DIR__ . '/../../../../../examples/php-server/apps/symfony/index.php';
echo http_response_code() === 200 ? 'done' : 'failed';

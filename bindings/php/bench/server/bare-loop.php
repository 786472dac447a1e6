<?php

// The limit for any server: one booted application, called again and again, without the extension.
// Usage: bare-loop.php APP URI COOKIES COUNT

declare(strict_types=1);

[, $app, $uri, $cookies, $count] = $argv;
$project = is_dir($app) ? $app : dirname($app);
require is_dir($app) ? "$app/vendor/autoload.php" : __DIR__ . '/vendor/autoload.php';

// Without it the frameworks flush, and PHP starts no further session.
eval('function fastcgi_finish_request(): bool { return true; }');

$_SERVER = ['SCRIPT_NAME' => '/index.php', 'SCRIPT_FILENAME' => "$project/public/index.php"] + getenv();
$server = $_SERVER + ['REQUEST_METHOD' => 'GET', 'REQUEST_URI' => $uri, 'HTTP_HOST' => 'localhost'];
parse_str($server['QUERY_STRING'] = explode('?', $uri)[1], $get);
parse_str(str_replace('; ', '&', $server['HTTP_COOKIE'] = $cookies), $cookie);
$handler = Scope\Adapters\Frameworks\Application::load($app)();

$pages = '';
for ($served = 0; $served < (int) $count; $served++) {
    [$_SERVER, $_GET, $_COOKIE] = [$server, $get, $cookie];
    ob_start();
    $handler();
    session_write_close();
    $pages .= ob_get_clean();
    header_remove();
}
echo $pages;

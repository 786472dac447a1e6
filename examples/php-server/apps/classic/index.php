<?php

// Ordinary PHP: superglobals, header(), sessions, echo and exit. The same files run under php-fpm.

declare(strict_types=1);

use Example\Classic\Page;

require_once __DIR__ . '/../../vendor/autoload.php';

$pages = [
    '/' => 'home',
    '/login' => 'login',
    '/logout' => 'logout',
    '/file' => 'file',
    '/countdown' => 'countdown',
    '/overlap' => 'overlap',
    '/guest' => 'guest',
];
$page = $pages[explode('?', Page::text($_SERVER, 'REQUEST_URI'))[0]] ?? Page::refuse(404, 'There is no such page.');

session_start();
$_SESSION['token'] ??= bin2hex(random_bytes(16));
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    if ((int) Page::text($_SERVER, 'CONTENT_LENGTH') > ini_parse_quantity((string) ini_get('post_max_size'))) {
        Page::refuse(413, 'The form is too large. A file may have ' . ini_get('upload_max_filesize') . 'B.');
    }
    if (!hash_equals(Page::text($_SESSION, 'token'), Page::text($_POST, 'token'))) {
        Page::refuse(403, 'The form has expired.');
    }
}

require __DIR__ . "/$page.php";

<?php

// One of the requests that /overlap makes. It notes who it is, waits, and then looks again.

declare(strict_types=1);

use Example\Classic\Page;
use Example\Host;

if (isset($_SESSION['user']) || Page::text($_GET, 'name') === '') {
    Page::redirect('/overlap');
}
$began = microtime(true);
$_SESSION['guest'] = Page::text($_GET, 'name');
Host::sleep(1);

header('Content-Type: application/json');
echo json_encode([
    'query' => Page::text($_GET, 'name'),
    'session' => Page::text($_SESSION, 'guest'),
    'process' => getmypid(),
    'began' => $began,
    'ended' => microtime(true),
], JSON_INVALID_UTF8_SUBSTITUTE);
session_destroy();

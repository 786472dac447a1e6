<?php

// Runs once, at boot. The closure runs for each request.

declare(strict_types=1);

$symfony = new Example\Symfony\Application();

return static function () use ($symfony): void {
    if (preg_match('~^/symfony([/?]|$)~', Example\Classic\Page::text($_SERVER, 'REQUEST_URI')) === 1) {
        $symfony->run();
    } else {
        require __DIR__ . '/classic/index.php';
    }
};

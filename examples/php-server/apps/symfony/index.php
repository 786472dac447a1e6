<?php

// The front controller for php-fpm, which boots the application for each request.

declare(strict_types=1);

require __DIR__ . '/../../vendor/autoload.php';

(new Example\Symfony\Application())->run();

<?php

// PHP turns the JIT off with no more than a warning, if an extension is in its way.

declare(strict_types=1);

$status = function_exists('opcache_get_status') ? opcache_get_status(false) : false;
$mode = match (true) {
    $status === false => 'no opcache',
    is_array($status['jit'] ?? null) && $status['jit']['on'] === true => 'JIT',
    default => 'opcache',
};
if ($mode !== getenv('EXPECTED_MODE')) {
    throw new RuntimeException("PHP runs with $mode");
}

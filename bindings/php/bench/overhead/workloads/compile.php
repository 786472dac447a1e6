<?php

// Loads every class of the example server's packages, or with the argument 0 none.

declare(strict_types=1);

require __DIR__ . '/check-mode.php';
require __DIR__ . '/../../../../../examples/php-server/vendor/autoload.php';

$loaded = 0;
$classes = (array) require __DIR__ . '/../../../../../examples/php-server/vendor/composer/autoload_classmap.php';
foreach ($argv[1] === '0' ? [] : array_keys($classes) as $class) {
    // The adapters need the extension. The others use traits that are not installed, which is fatal.
    if (preg_match('/^Scope\b|\b(Tests?|DependencyInjection)\b/', (string) $class) === 0) {
        try {
            class_exists((string) $class);
            $loaded++;
        } catch (Error | LogicException) {
            // It builds on an optional package. It was compiled all the same.
        }
    }
}
echo $argv[1] === '0' || $loaded > 500 ? 'done' : 'failed', " after $loaded classes";

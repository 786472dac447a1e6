<?php

// Loads every class whose file is listed in $PRELOAD_LIST, and Symfony's container.

declare(strict_types=1);

$project = getenv('PRELOAD_PROJECT');
require "$project/vendor/autoload.php";
$files = array_flip(file((string) getenv('PRELOAD_LIST'), FILE_IGNORE_NEW_LINES) ?: []);
foreach ((array) require "$project/vendor/composer/autoload_classmap.php" as $class => $file) {
    if (is_string($file) && isset($files[(string) realpath($file)])) {
        class_exists((string) $class);
    }
}
foreach (glob(getenv('APP_CACHE_DIR') . '/prod/*.preload.php') ?: [] as $container) {
    require $container;
}

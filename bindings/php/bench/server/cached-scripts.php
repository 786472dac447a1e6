<?php

// Lists the files that php-fpm has compiled so far, which are those worth preloading.

declare(strict_types=1);

echo implode("\n", array_keys((array) ((opcache_get_status() ?: [])['scripts'] ?? [])));

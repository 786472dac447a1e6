<?php

declare(strict_types=1);

return static fn () => static fn () => require __DIR__ . '/public/index.php';

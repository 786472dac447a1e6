<?php

// For scope-server, which calls the closure in each new instance. That boots the application and returns its handler.

declare(strict_types=1);

return static fn () => require __DIR__ . '/apps/both.php';

<?php

// The worst case: coroutines that yield one settled promise and do nothing else.

declare(strict_types=1);

require __DIR__ . '/check-mode.php';
require __DIR__ . '/../vendor/autoload.php';

$coroutines = (int) $argv[1];
$finished = Amp\Promise\wait(Amp\call(static function () use ($coroutines): Generator {
    $results = 0;
    for ($started = 0; $started < $coroutines; $started++) {
        $results += (int) ((yield Amp\call(static fn () => yield new Amp\Success(true))) === true);
    }
    return $results;
}));
echo $finished === $coroutines ? 'done' : 'failed';

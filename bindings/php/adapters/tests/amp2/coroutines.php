<?php

// Prints what each of three interleaved Amp 2 coroutines sees after each kind of yield.

use Amp\Deferred;
use Amp\Delayed;
use Amp\Loop;

// Amp 2 uses syntax that PHP 8.4 deprecates.
error_reporting(E_ALL & ~E_DEPRECATED);

require __DIR__ . '/vendor/autoload.php';

$seen = [];
$shared = new Deferred();
$request = function (string $name, int $delay) use (&$seen, $shared) {
    $_GET['name'] = $name;
    $child = function () use ($delay) {
        yield new Delayed($delay);
        return $_GET['name'];
    };
    yield new Delayed($delay);
    $seen[$name]['timer'] = $_GET['name'];
    $seen[$name]['call'] = yield Amp\call($child);
    $seen[$name]['yield from'] = yield from $child();
    try {
        if ($name === 'c') {
            $shared->fail(new Exception());
        }
        yield $shared->promise();
    } catch (Exception) {
        $seen[$name]['failure from another scope'] = $_GET['name'];
    }
};
$scopes = new WeakMap();
Loop::run(function () use ($request, $scopes) {
    foreach (['a' => 2, 'b' => 1, 'c' => 3] as $name => $delay) {
        $scope = new Scope();
        $scopes[$scope] = true;
        $scope->run(Amp\asyncCall(...), $request, $name, $delay);
    }
});
gc_collect_cycles();
ksort($seen);
echo json_encode(['seen' => $seen, 'scopes left' => count($scopes)]);

<?php

// The workload of ./blade. Usage: blade-workload.php bare|alone|overlapping COUNT

declare(strict_types=1);

use Scope\Adapters\Blade\ServiceProvider;

require __DIR__ . '/../tests/apps/laravel/vendor/autoload.php';

[, $mode, $count] = $argv;
if ($mode !== 'bare') {
    ServiceProvider::install();
}
$app = require __DIR__ . '/../tests/apps/laravel/bootstrap/app.php';
$app->registered(static fn () => $app->register(ServiceProvider::class));
$app->make(Illuminate\Contracts\Console\Kernel::class)->bootstrap();
$render = static fn (Closure $wait): string => view('trials.list', ['name' => 'ada', 'wait' => $wait])->render();

$other = new Fiber(static fn () => Scope\capture(static fn () => $render(Fiber::suspend(...))));
if ($mode === 'overlapping') {
    $other->start();
}
for ($done = 0; $done < $count; $done++) {
    $render(static fn (): string => '');
}
echo $done;

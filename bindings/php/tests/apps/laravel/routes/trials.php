<?php

declare(strict_types=1);

use Illuminate\Http\Request;
use Illuminate\Support\Facades\Route;
use React\EventLoop\Loop;
use React\Promise\Promise;

use function React\Async\async;
use function React\Async\await;
use function React\Promise\all;

Route::get('/exception', static fn () => throw new LogicException('a secret'));
Route::get('/fatal', static fn () => eval('class Twice { function a() {} function A() {} }'));
Route::get('/loop', static function (): void {
    set_time_limit(1);
    while (true) {
    }
});
Route::get('/state', static function (Request $request): string {
    $before = config('app.note', 'nothing');
    config(['app.note' => $request->query('note')]);
    return "$before, " . env('QUEUE_CONNECTION');
});
Route::get('/echo', static function () {
    echo 'printed, ';
    return response('returned', 201);
});
Route::get('/stream', static fn () => response()->stream(static fn () => yield from ['one, ', 'two']));
Route::get('/parallel', static function (Request $request): string {
    $render = static function (string $name, float $seconds) use ($request): string {
        $views = app('view');
        if ($request->has('cloned')) {
            $views = clone $views;
            $views->share('__env', $views);
        }
        $wait = static function () use ($seconds): void {
            await(new Promise(static fn (callable $resolve) => Loop::addTimer($seconds, $resolve)));
        };
        return $views->make("trials.{$request->string('view')}", ['name' => $name, 'wait' => $wait])->render();
    };
    return implode(await(all([async($render)('first', 0.001), async($render)('second', 0.002)])));
});

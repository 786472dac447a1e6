<?php

declare(strict_types=1);

use Illuminate\Http\Request;
use Illuminate\Support\Facades\Route;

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

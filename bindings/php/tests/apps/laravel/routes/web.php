<?php

declare(strict_types=1);

use App\Http\Controllers\AccountController;
use App\Http\Controllers\LoginController;
use Illuminate\Support\Facades\Route;

Route::view('/login', 'login')->name('login');
Route::post('/login', LoginController::class);
Route::get('/account', AccountController::class)->middleware('auth');
Route::prefix('trials')->group(__DIR__ . '/trials.php');

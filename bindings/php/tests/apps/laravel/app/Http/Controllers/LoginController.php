<?php

declare(strict_types=1);

namespace App\Http\Controllers;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\Auth;

final class LoginController
{
    public function __invoke(Request $request): RedirectResponse
    {
        if (!Auth::attempt($request->validate(['name' => 'required|string', 'password' => 'required|string']))) {
            return redirect('/login');
        }
        $request->session()->regenerate();
        return redirect('/account');
    }
}

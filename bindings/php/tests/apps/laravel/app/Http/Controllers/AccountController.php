<?php

declare(strict_types=1);

namespace App\Http\Controllers;

use App\Models\User;
use Illuminate\Contracts\View\View;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\Auth;
use Illuminate\Support\Facades\Http;
use React\EventLoop\Loop;
use React\Promise\Promise;

use function React\Async\await;

final class AccountController
{
    /** As applications do keep the current tenant or user. */
    private static string $remembered = '';

    public function __invoke(Request $request): View
    {
        self::$remembered = $request->user()->name;
        $mark = (string) $request->query('mark');
        $visits = $request->session()->increment('visits');

        $row = User::query()
            ->selectRaw('name, ? AS mark, SLEEP(?)', [$mark, $request->float('query')])
            ->findOrFail(Auth::id());
        $called = Http::get(config('services.upstream.url'), ['text' => $mark, 'seconds' => $request->float('call')]);
        if ($request->float('pause') > 0) {
            await(new Promise(static fn (callable $resolve) => Loop::addTimer($request->float('pause'), $resolve)));
        }

        return view('account', [
            'row' => $row,
            'called' => $called->throw()->body(),
            'remembered' => self::$remembered,
            'visits' => $visits,
        ]);
    }
}

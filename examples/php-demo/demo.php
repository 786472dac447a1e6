<?php

// Runs three overlapping requests without scopes and then with them, and shows what each saw.
// Exits with 1 if any state leaks with scopes.

declare(strict_types=1);

const VISITORS = [
    'ada' => ['Europe/London', 'en_GB'],
    'kenji' => ['Asia/Tokyo', 'ja_JP'],
    'lena' => ['Europe/Oslo', 'nb_NO'],
];

/** @return array<string, string> */
function read_state(): array
{
    return [
        '$_GET' => $_GET['user'] ?? '',
        '$_COOKIE' => $_COOKIE['token'] ?? '',
        '$_SESSION' => $_SESSION['cart'] ?? '',
        'session id' => (string) session_id(),
        'timezone' => date_default_timezone_get(),
        'locale' => Locale::getDefault(),
    ];
}

/**
 * Ordinary request code, which waits for I/O in the middle.
 *
 * @return array<string, array{string, string}> for each kind of state: what it set, and what it then saw
 */
function handle(string $user, string $timezone, string $locale): array
{
    $_GET = ['user' => $user];
    $_COOKIE = ['token' => "$user-token"];
    date_default_timezone_set($timezone);
    Locale::setDefault($locale);
    if (session_status() !== PHP_SESSION_ACTIVE) {
        session_id("$user-session");
        session_start(['use_cookies' => false, 'cache_limiter' => '']);
    }
    $_SESSION['cart'] = "$user-cart";
    $own = ['session id' => "$user-session"] + read_state();

    Fiber::suspend();

    $result = [];
    foreach (read_state() as $kind => $seen) {
        $result["$user: $kind"] = [$own[$kind], $seen];
    }
    return $result;
}

/**
 * @param Closure(Closure): Closure $wrap
 * @return array<string, array{string, string}>
 */
function overlap(Closure $wrap): array
{
    $requests = [];
    foreach (VISITORS as $user => [$timezone, $locale]) {
        $requests[] = $request = new Fiber($wrap(handle(...)));
        $request->start($user, $timezone, $locale);
    }
    $results = [];
    foreach ($requests as $request) {
        $request->resume();
        $results += $request->getReturn();
    }
    session_status() === PHP_SESSION_ACTIVE && session_write_close();
    return $results;
}

mkdir($sessions = sys_get_temp_dir() . '/scope-demo-' . bin2hex(random_bytes(8)), 0700);
session_save_path($sessions);
$without = overlap(fn (Closure $handler): Closure => $handler);
$with = overlap(fn (Closure $handler): Closure => (new Scope())->bind($handler));
array_map(unlink(...), glob("$sessions/*") ?: []);
rmdir($sessions);

$leaked = fn (array $pair): bool => $pair[0] !== $pair[1];
$cell = fn (array $pair): string => ($leaked($pair) ? 'LEAKED ' : 'own    ') . $pair[1];
echo "Three requests set their state, wait while the others run, and read it back.\n\n";
printf("%-19s %-22s %s\n", '', 'without scopes', 'with scopes');
foreach ($with as $row => $pair) {
    printf("%-19s %-22s %s\n", $row, $cell($without[$row]), $cell($pair));
}
[$before, $after] = [count(array_filter($without, $leaked)), count(array_filter($with, $leaked))];
printf("\n%-19s %-22s %s\n", 'leaks', "$before of " . count($without), "$after of " . count($with));
exit($after ? 1 : 0);

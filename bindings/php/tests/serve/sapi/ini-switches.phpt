--TEST--
Settings keep their effect over many switches, while the request and the server change them
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/../server.inc';

const CHOICES = [
    'precision' => ['3', '5', '10'],
    'serialize_precision' => ['2', '4', '-1'],
    'arg_separator.output' => ['&', ';', '+'],
    'ignore_user_abort' => ['0', '1'],
    'session.cookie_lifetime' => ['0', '60', '7200'],
    'session.cookie_path' => ['/', '/a', '/b'],
    'session.cookie_secure' => ['0', '1'],
    'session.cookie_httponly' => ['0', '1'],
];

// Whether what PHP does agrees with what ini_get() says.
function is_consistent(): bool
{
    $cookie = session_get_cookie_params();
    $digits = (int) ini_get('serialize_precision');
    return strlen(1 / 3) === 2 + (int) ini_get('precision')
        && strlen(json_encode(1 / 3)) === 2 + ($digits < 0 ? 16 : $digits)
        && http_build_query([1, 2]) === '0=1' . ini_get('arg_separator.output') . '1=2'
        && ignore_user_abort() === (int) ini_get('ignore_user_abort')
        && $cookie['lifetime'] === (int) ini_get('session.cookie_lifetime')
        && $cookie['path'] === ini_get('session.cookie_path')
        && $cookie['secure'] === (bool) ini_get('session.cookie_secure')
        && $cookie['httponly'] === (bool) ini_get('session.cookie_httponly');
}

$random = new Random\Randomizer(new Random\Engine\Mt19937(1));
$checks = [];
$step = function (array &$own) use ($random, &$checks) {
    $checks[] = is_consistent() && array_map(ini_get(...), array_combine(array_keys($own), array_keys($own))) === $own;
    $name = $random->pickArrayKeys(CHOICES, 1)[0];
    if ($random->getInt(0, 4)) {
        // A new string each time, so that one used after its release is noticed.
        ini_set($name, $own[$name] = substr(' ' . $random->shuffleArray(CHOICES[$name])[0], 1));
    } elseif (PHP_SAPI === 'scope') {
        ini_restore($name);
        unset($own[$name]);
    }
};
$fibers = array_map(fn () => begin(function () use ($step) {
    for ($i = 0, $own = []; $i < 60; $i++) {
        $step($own);
        Fiber::suspend();
    }
}), range(1, 3));
for ($i = 0, $own = []; $i < 180; $i++) {
    $step($own);
    $fibers[$i % 3]->resume();
}
echo count(array_filter($checks)), ' of ', count($checks), "\n";
?>
--EXPECT--
360 of 360

--TEST--
Requests that suspend in every kind of callback, in seeded random order, get PHP's own results
--EXTENSIONS--
curl
dom
filter
intl
mbstring
pdo
pdo_sqlite
simplexml
soap
sqlite3
xml
xsl
--ENV--
ZEND_DONT_UNLOAD_MODULES=1
--INI--
html_errors=0
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php
// SCOPE_TEST_SIZE makes more rounds. Unloading ext/xsl would show the tables of libxslt as leaks.
$places = array_merge(...array_values(array_filter(require __DIR__ . '/callbacks.inc', extension_loaded(...), ARRAY_FILTER_USE_KEY)));
const USERS = ['p', 'q', 'r'];
$faults = [];

function visit(Closure $place, string $user, string $round): string
{
    $_GET = ['round' => $round];
    return json_encode($place($user), JSON_THROW_ON_ERROR);
}

// Before the first request, nothing of PHP is changed.
foreach ($places as $name => $place) {
    foreach (USERS as $user) {
        $expected[$name][$user] = visit($place, $user, 'alone');
    }
}

// Three users run the places at once. One may be dropped half way.
function round_of(array $names, int $seed): void
{
    global $unfinished;
    $random = new Random\Randomizer(new Random\Engine\Mt19937($seed));
    $fibers = $unfinished = [];
    foreach (USERS as $user) {
        $own = $random->shuffleArray($names);
        $unfinished[$user] = true;
        $fibers[$user] = new Fiber(fn () => serve(function () use ($own, $user, $seed) {
            global $places, $expected, $faults, $unfinished;
            try {
                foreach ($own as $name) {
                    $got = visit($places[$name], $user, "r$seed");
                    if ($got !== $expected[$name][$user] && isset($unfinished[$user])) {
                        $faults[] = "seed $seed, $name: expected {$expected[$name][$user]}, got $got";
                    }
                }
            } catch (Throwable $thrown) {
                isset($unfinished[$user]) && $faults[] = "seed $seed, $name: $thrown";
            }
            unset($unfinished[$user]);
        }, ['USER_NAME' => $user], new Client('', true)));
    }
    // PHP makes a fatal error of any way out of __debugInfo() but a return.
    for ($may_cut = count($names) > 1 && !array_intersect($names, ['print_r', 'var_dump']); $fibers;) {
        $user = $random->pickArrayKeys($fibers, 1)[0];
        $dice = $random->getInt(0, 99);
        if ($dice === 0 && $may_cut) {
            $may_cut = false;
            unset($fibers[$user], $unfinished[$user]);
        } elseif ($dice < 3) {
            gc_collect_cycles();
        } elseif ($fibers[$user]->isTerminated()) {
            unset($fibers[$user]);
        } else {
            $fibers[$user]->isStarted() ? $fibers[$user]->resume() : $fibers[$user]->start();
        }
    }
    $unfinished && $GLOBALS['faults'][] = "seed $seed: a request ended early in " . implode(', ', $names);
}

$seed = 0;
for ($left = (int) getenv('SCOPE_TEST_SIZE') ?: 1; $left--;) {
    foreach (array_keys($places) as $name) {
        round_of([$name], ++$seed);
    }
    for ($mixed = 0; $mixed < 10; $mixed++) {
        round_of((new Random\Randomizer(new Random\Engine\Mt19937(++$seed)))->pickArrayKeys($places, 8), $seed);
    }
}
echo count($places), " places\n", implode("\n", array_slice($faults, 0, 20));
?>
--EXPECT--
58 places

--TEST--
A process that serves accepts the same lazy proxies as PHP does
--FILE--
<?php
require __DIR__ . '/midway.inc';

const METHODS = ['', 'function __destruct() {}', 'function __clone() {}', 'function __get($name) {}',
    'function __destruct() {} function __clone() {}', 'function __get($name) {} function __clone() {}'];

/** Pairs of a proxy and its real object, with new classes. */
function proxies(string $prefix): array
{
    $proxies = [];
    foreach (PHP_VERSION_ID < 80400 ? [] : METHODS as $i => $own) {
        foreach (METHODS as $j => $added) {
            $real = "$prefix{$i}_$j";
            eval("class $real { public \$value = 1; $own } class Named$real extends $real { $added }");
            foreach (["Named$real", get_class(eval("return new class extends $real { $added };"))] as $class) {
                $proxies[] = (new ReflectionClass($class))->newLazyProxy(fn () => new $real());
            }
        }
    }
    return $proxies;
}

function verdicts(array $proxies): string
{
    return implode(array_map(function (object $proxy) {
        try {
            return (clone $proxy)->value;
        } catch (TypeError) {
            return 0;
        }
    }, $proxies));
}

$expected = verdicts(proxies('Stock'));
var_dump(PHP_VERSION_ID < 80400 || count_chars($expected, 3) === '01');
[$early, $beforeInstances] = [proxies('Early'), proxies('BeforeInstances')];
serve(fn () => $GLOBALS['verdicts'] = [verdicts($early), verdicts(proxies('Served'))], [], new Client());
(new Scope\Instance())->run(function () use (&$verdicts, $beforeInstances) {
    array_push($verdicts, verdicts($beforeInstances), verdicts(proxies('InInstance')));
});
echo json_encode(array_map(fn ($verdict) => $verdict === $expected ?: "$verdict for $expected", $verdicts)), "\n";
?>
--EXPECT--
bool(true)
[true,true,true,true]

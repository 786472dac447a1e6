--TEST--
Calling or reflecting a bound closure gives what the original gives
--FILE--
<?php
declare(strict_types=1);

#[Attribute]
class Marker
{
}

class Owner
{
    private const SECRET = 'secret';

    private array $items = [1];

    public function __call($name, $arguments)
    {
        return [$name, $arguments];
    }

    public function closures(): array
    {
        return [
            fn ($a = self::SECRET, $b = new stdClass(), $c = 3): array => [$a, $b, $c, $this],
            function &(): array {
                return $this->items;
            },
            static fn () => static::class,
            $this->magic(...),
        ];
    }
}

class Heir extends Owner
{
}

function outcome(Closure $use, Closure $closure): string
{
    ob_start();
    try {
        print_r($use($closure));
    } catch (Throwable $error) {
        echo $error->getMessage(), ' on line ', $error->getLine();
    }
    return ob_get_clean();
}

$captured = 5;
$closures = [
    ...(new Heir())->closures(),
    /** Documented. */
    #[Marker] fn (int $a, int|string ...$rest): ?int => $a + $captured,
    fn (&$a, &...$rest) => [$a = 'set', $rest && $rest[0] = 'set'],
    fn ($a = 1) => [func_get_args(), array_slice(debug_backtrace(), 0, 1)],
    fn ($a = 1, $b = 2, $c = 3) => yield $a => $c,
    fn (): never => throw new Exception('thrown'),
    str_pad(...),
    preg_match(...),
    (new ArrayObject([1]))->count(...),
];
$uses = [
    fn ($f) => $f(),
    fn ($f) => $f('1'),
    fn ($f) => $f(1, 2, 3, 4),
    fn ($f) => $f(c: 4),
    fn ($f) => $f(1, other: 4),
    fn ($f) => $f('x', 3, pad_type: STR_PAD_LEFT),
    fn ($f) => [...$f(c: 4)],
    function ($f) {
        [$first, $second, $third] = ['/a/', 'a', null];
        $f($first, $second, $third);
        return [$first, $second, $third];
    },
    function ($f) {
        $result = &$f();
        $result = ['changed'];
        return $f();
    },
    fn ($f) => call_user_func_array($f, ['b' => 1]),
    fn ($f) => $f,
    fn ($f) => [$f == clone $f, $f::class],
    fn ($f) => (string) new ReflectionFunction($f),
    fn ($f) => (string) new ReflectionMethod($f, '__invoke'),
    fn ($f) => (new ReflectionParameter($f, 0))->getDefaultValue(),
    fn ($f) => array_map(fn ($method) => (new ReflectionFunction($f))->$method(), [
        'getName', 'getClosureThis', 'getClosureScopeClass', 'getClosureCalledClass', 'isGenerator',
        'getClosureUsedVariables', 'getStaticVariables', 'getDocComment', 'isInternal', 'isStatic',
    ]),
    fn ($f) => count((new ReflectionFunction($f))->getAttributes()),
    fn ($f) => $f->bindTo(new Owner())?->__invoke(),
    fn ($f) => Closure::bind($f, null, Owner::class)?->__invoke(),
    fn ($f) => $f->call(new Heir(), 1),
];
set_error_handler(fn ($level, $message) => print("[$message]"));
$compared = 0;
foreach ($closures as $c => $closure) {
    foreach ($uses as $u => $use) {
        outcome($use, $closure);
        $expected = outcome($use, $closure);
        $actual = outcome($use, (new Scope())->bind($closure));
        $compared++;
        if ($actual !== $expected) {
            echo "closure $c, use $u:\n$expected\n$actual\n";
        }
    }
}
echo $compared, " compared\n";
?>
--EXPECT--
240 compared

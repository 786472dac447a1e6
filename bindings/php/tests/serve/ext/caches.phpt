--TEST--
Caches that a client's input fills are bounded, and what objects still use stays
--EXTENSIONS--
mbstring
--FILE--
<?php
require __DIR__ . '/../server.inc';

function spell(int $bits): string
{
    $name = 'america/argentina/buenos_aires';
    for ($i = 8; $bits; $i++, $bits >>= 1) {
        $name[$i] = $bits & 1 ? strtoupper($name[$i]) : $name[$i];
    }
    return $name;
}

$kept = [];
serve(function () use (&$kept) {
    $kept = [
        new DateTimeZone('asia/TOKYO'),
        new DateTimeImmutable('2020-07-01', new DateTimeZone('europe/PARIS')),
        new DatePeriod(new DateTime('2020-07-01', new DateTimeZone('europe/ATHENS')), new DateInterval('P1D'), 1),
    ];
});
$uses = ['zones' => fn ($i) => new DateTimeZone(spell($i))];
$uses['patterns'] = function_exists('mb_ereg') ? fn ($i) => mb_ereg_match(str_repeat("a$i", 20), '') : fn () => null;
foreach ($uses as $name => $use) {
    $before = memory_get_usage();
    for ($i = 0; $i < 500; $i++) {
        serve(fn () => $use($i));
    }
    echo $name, ': ', json_encode(memory_get_usage() - $before < ($name === 'zones' ? 120_000 : 20_000)), "\n";
}
$crowd = array_map(fn () => new stdClass(), range(1, 20_000));
$before = memory_get_usage();
for ($i = $most = 0; $i < 2000; $i++) {
    serve(fn () => $uses['zones']($i));
    $most = max($most, memory_get_usage() - $before);
}
echo 'zones among many objects: ', json_encode($most < 400_000), "\n";
echo $kept[0]->getOffset(new DateTime()), ' ', $kept[1]->modify('+6 months')->format('P');
foreach ($kept[2] as $day) {
    echo ' ', $day->format('P');
}
?>
--EXPECT--
zones: true
patterns: true
zones among many objects: true
32400 +01:00 +03:00 +03:00

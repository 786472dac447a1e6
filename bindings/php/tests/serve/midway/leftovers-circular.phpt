--TEST--
A request may leave an array that holds itself in a superglobal
--FILE--
<?php
require __DIR__ . '/midway.inc';

#[AllowDynamicProperties]
final class Note
{
    public function __destruct()
    {
        echo 'destructed';
    }
}
function circle(int $length, mixed $content): array
{
    $first = [$content];
    $last = $first;
    while (--$length) {
        $last = [$content, $last];
    }
    $first[] = &$last;
    $first[] = &$first;
    $last[] = $first;
    return $last;
}
function tree(mixed $content): array
{
    $root = [$content];
    $root['child'] = ['parent' => &$root];
    return $root;
}
function own_element(mixed $content): array
{
    $list = [$content];
    $list[] = &$list;
    return $list;
}

foreach ([1, new stdClass()] as $content) {
    foreach ([own_element(...), tree(...), fn ($content) => circle(3, $content)] as $make) {
        race('element', function () use ($make, $content) {
            $_GET = ['circle' => $make($content), 'note' => new Note()];
        }, function () use ($make, $content) {
            $_REQUEST = $make($content);
            return 'whole';
        });
    }
}

$shapes = [own_element(...), tree(...), fn ($content) => circle(3, $content), function ($content) {
    $list = [[$content]];
    $list[] = &$list[0];
    return $list;
}, function ($content) {
    $content->self = $content;
    return [$content];
}, function ($content) {
    $all = array_fill(0, 40, [$content]);
    for ($i = 0; $i < 1600; $i++) {
        $all[$i % 40][] = &$all[intdiv($i, 40)];
    }
    return $all;
}];
race('inside', ...array_map(fn ($make) => function () use ($make) {
    $_POST = $make(new Note());
}, $shapes));

$shared = [new stdClass(), 'kept'];
serve(function () use (&$shared, &$later) {
    $_GET = ['tree' => tree(new Note()), 'shared' => &$shared];
    $_GET['tree']['name'] = 'root';
    $later = Scope::getCurrent()->bind(fn () => [
        $_GET['tree']['name'], array_keys($_GET['tree']['child']['parent']['child']['parent']), $_GET['shared'],
    ]);
});
echo json_encode([$later(), $shared]), "\n";
?>
--EXPECT--
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole
inside: destructed | destructed | destructed | destructed | destructed | destructed
[["root",["child"],{"1":"kept"}],[{},"kept"]]

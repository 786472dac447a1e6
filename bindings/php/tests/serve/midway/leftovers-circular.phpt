--TEST--
A request may leave an array that holds itself in a superglobal
--FILE--
<?php
require __DIR__ . '/midway.inc';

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
?>
--EXPECT--
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole
element: destructed | whole

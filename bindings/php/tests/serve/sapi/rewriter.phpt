--TEST--
The URL rewriter keeps its place in a tag while its settings are switched
--FILE--
<?php
require __DIR__ . '/../server.inc';

$writes = fn ($tags, $attribute) => function () use ($tags, $attribute) {
    ini_set('url_rewriter.tags', $tags);
    output_add_rewrite_var('from', $attribute);
    echo '<a ';
    ob_flush();
    Fiber::suspend();
    echo 'href="x" ping="y">';
};
together(first: $writes('a=href', 'first'), second: $writes('a=ping', 'second'));
?>
--EXPECT--
first: 200 [] <a href="x?from=first" ping="y">
second: 200 [] <a href="x" ping="y?from=second">

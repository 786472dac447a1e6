--TEST--
get_resources() shows a request none of the server's streams, or another request's
--FILE--
<?php
require __DIR__ . '/../server.inc';

function contents(): string
{
    $streams = array_filter(get_resources('stream'), fn ($stream) => stream_get_meta_data($stream)['uri'] === 'php://memory');
    return implode(' ', array_map(fn ($stream) => stream_get_contents($stream, offset: 0), $streams));
}
function holding(string $text)
{
    fwrite($stream = fopen('php://memory', 'r+'), $text);
    return $stream;
}
$holds = fn ($user) => function () use ($user) {
    $stream = holding($user);
    $object = (object) ['files' => [holding("$user's file")]];
    Fiber::suspend();
    echo contents();
};
$stream = holding('server');
together(ada: $holds('Ada'), bob: $holds('Bob'));
echo contents(), "\n";
?>
--EXPECT--
ada: 200 [] Ada Ada's file
bob: 200 [] Bob Bob's file
server

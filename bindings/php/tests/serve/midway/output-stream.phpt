--TEST--
What waits for php://output does not go to another request that drops its stream
--EXTENSIONS--
xmlwriter
--FILE--
<?php
require __DIR__ . '/midway.inc';

$filtered = fn () => fopen('php://filter/write=convert.base64-encode/resource=php://output', 'w');
$kinds = [
    'XMLWriter' => function () {
        $writer = new XMLWriter();
        $writer->openUri('php://output');
        $writer->writeElement('user', 'Ada');
        return $writer;
    },
    'filter' => function () use ($filtered) {
        fwrite($stream = $filtered(), 'A');
        return $stream;
    },
];
foreach ($kinds as $name => $open) {
    $leave = function () use ($open) {
        $GLOBALS['kept'] = $open();
    };
    $drop = fn () => $GLOBALS['kept'] = null;
    race("$name of another", fn () => $leave() . '-', fn () => $drop() . '-');
    race("$name of its own", fn () => $leave() . $drop());
}

race('shared', function () use ($filtered) {
    $GLOBALS['kept'] = $filtered();
}, function () {
    fwrite($GLOBALS['kept'], 'Bob!');
    $GLOBALS['kept'] = null;
});
?>
--EXPECT--
XMLWriter of another: - | -
XMLWriter of its own: <user>Ada</user>
filter of another: - | -
filter of its own: QQ==
shared:  | Qm9iIQ==

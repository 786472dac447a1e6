--TEST--
A request's open_basedir restricts it alone, and means the same after a switch
--FILE--
<?php
require __DIR__ . '/../server.inc';

$readable = fn () => json_encode([@is_file(__FILE__), @is_file(__DIR__ . '/../server.inc')]);
together(
    absolute: function () use ($readable) {
        ini_set('open_basedir', __DIR__);
        Fiber::suspend();
        echo $readable();
    },
    relative: function () use ($readable) {
        chdir(__DIR__ . '/..');
        ini_set('open_basedir', 'sapi');
        chdir('sapi');
        $before = $readable();
        Fiber::suspend();
        var_export($readable() === $before);
    },
    restoring: function () use ($readable) {
        ini_set('open_basedir', '');
        ini_restore('open_basedir');
        Fiber::suspend();
        echo $readable();
    },
    other: fn () => print $readable(),
);
echo $readable(), "\n";
?>
--EXPECT--
absolute: 200 [] [true,false]
relative: 200 [] true
restoring: 200 [] [true,true]
other: 200 [] [true,true]
[true,true]

--TEST--
A program that a request starts gets only the descriptors given to it
--SKIPIF--
<?php is_dir('/proc/self/fd') || exit('skip needs /proc'); ?>
--FILE--
<?php
require __DIR__ . '/../server.inc';

$command = 'ls -l /proc/self/fd/ | grep -c "socket:\|children.php"';
$starters = [
    'exec' => fn () => exec($command),
    'shell_exec' => fn () => shell_exec($command),
    'system' => fn () => [system($command), ''][1],
    'passthru' => fn () => passthru($command),
    'popen' => fn () => fgets(popen($command, 'r')),
    'proc_open' => fn () => [$process = proc_open($command, [1 => ['pipe', 'w']], $pipes), fgets($pipes[1])][1],
    'given' => function () use ($command) {
        $process = proc_open($command, [1 => ['pipe', 'w'], 7 => fopen(__FILE__, 'r')], $pipes);
        return fgets($pipes[1]);
    },
];
foreach ($starters as $name => $start) {
    $other = begin(function () {
        $held = [fopen(__FILE__, 'r'), stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0)];
        Fiber::suspend();
    });
    serve(fn () => print $start())->show($name);
    finish($other);
}
?>
--EXPECT--
exec: 200 [] 0
shell_exec: 200 [] 0
system: 200 [] 0
passthru: 200 [] 0
popen: 200 [] 0
proc_open: 200 [] 0
given: 200 [] 1

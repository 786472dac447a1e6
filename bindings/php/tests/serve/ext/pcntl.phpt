--TEST--
A forked child ends with its request, serves nobody, and keeps no other request's lock or socket
--EXTENSIONS--
pcntl
--SKIPIF--
<?php is_dir('/proc/self/fdinfo') || exit('skip needs /proc'); ?>
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

function status_of(int $child): int
{
    pcntl_waitpid($child, $status);
    return pcntl_wexitstatus($status);
}

$endings = [
    'return' => fn () => print str_repeat('from the child', 2000),
    'exit' => fn () => exit(3),
    'throw' => fn () => throw new Exception(),
    'shutdown function' => fn () => register_shutdown_function(fn () => exit(4)),
    'exec' => fn () => [putenv('CODE=5'), pcntl_exec('/bin/sh', ['-c', 'exit $CODE'])],
    'suspend' => function () {
        try {
            Fiber::suspend();
        } catch (FiberError) {
            exit(6);
        }
    },
];
$other = begin(function () {
    Fiber::suspend();
    fwrite(STDOUT, "the other request goes on\n");
});
foreach ($endings as $name => $ending) {
    $client = new Client(upload('content'), suspends: true);
    finish(begin(function () use ($ending) {
        echo 'status ';
        ($child = pcntl_fork()) ? print status_of($child) . ', ' . file_get_contents($_FILES['file']['tmp_name']) : $ending();
    }, $client, post(upload('content'), UPLOAD_TYPE)));
    $client->show($name);
}
finish($other);

$path = temporary_folder() . '/lock';
$holder = begin(function () use ($path, &$peer) {
    flock($lock = fopen($path, 'c'), LOCK_EX);
    [$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    Fiber::suspend();
});
$forker = begin(function () {
    $channel = (object) ['ends' => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0)];
    if (!$child = pcntl_fork()) {
        fwrite($channel->ends[1], "forked\n");
        exit((int) fgets($channel->ends[1]));
    }
    fgets($channel->ends[0]);
    Fiber::suspend();
    fwrite($channel->ends[0], "7\n");
    echo status_of($child);
}, $client = new Client());
finish($holder);
stream_set_blocking($peer, false);
echo json_encode(['free' => flock(fopen($path, 'c'), LOCK_EX | LOCK_NB), 'closed' => fread($peer, 1) === '' && feof($peer)]), "\n";
finish($forker);
$client->show('own channel');

together(
    failed: function () {
        pcntl_waitpid(-1, $status);
        Fiber::suspend();
        var_export(pcntl_get_last_error() === PCNTL_ECHILD);
    },
    clean: fn () => print pcntl_get_last_error(),
    exec: function () {
        try {
            pcntl_exec('/bin/true');
        } catch (Error $e) {
            echo $e->getMessage();
        }
    },
);
?>
--EXPECT--
return: 200 [] status 0, content
exit: 200 [] status 3, content
throw: 200 [] status 255, content
shutdown function: 200 [] status 4, content
exec: 200 [] status 5, content
suspend: 200 [] status 6, content
the other request goes on
{"free":true,"closed":true}
own channel: 200 [] 7
failed: 200 [] true
clean: 200 [] 0
exec: 200 [] Cannot replace the process that other requests run in: fork first

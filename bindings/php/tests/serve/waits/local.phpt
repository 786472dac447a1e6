--TEST--
Sleeps, pipes, child processes, locks, look-ups and selects suspend, with their usual results
--EXTENSIONS--
posix
pcntl
--FILE--
<?php
require __DIR__ . '/waits.inc';

$folder = temporary_folder();
$pair = fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
// A child that ends only when the loop has had a turn.
$gated = function (Closure $run) use ($folder) {
    $gate = tempnam($folder, 'gate');
    new Child(fn () => [usleep(0), unlink($gate)]);
    return $run("while [ -e $gate ]; do sleep 0.01; done;");
};
// Another process lets go of its lock only when the loop has had a turn.
$locked = function (Closure $run) use ($folder) {
    $process = proc_open(['flock', "$folder/lock", 'sh', '-c', 'echo held; read line'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
    fgets($pipes[1]);
    new Child(fn () => [usleep(5000), fwrite($pipes[0], "\n")]);
    return $run("$folder/lock");
};
$calls = [
    'usleep' => [fn () => usleep(1000), null],
    'sleep' => [fn () => sleep(0), 0],
    'time_nanosleep' => [fn () => time_nanosleep(0, 1000000), true],
    'a sleep takes its time' => [fn () => [$start = hrtime(true), usleep(20000), hrtime(true) - $start >= 20000000][2], true],
    'shell_exec' => [fn () => $gated(fn ($wait) => shell_exec("$wait echo out")), "out\n"],
    'exec' => [fn () => $gated(fn ($wait) => [exec("echo a; $wait echo b; exit 3", $lines, $status), $lines, $status]), ['b', ['a', 'b'], 3]],
    'pclose' => [fn () => $gated(fn ($wait) => pclose(popen("$wait exit 4", 'w'))), 4],
    'proc_close' => [fn () => $gated(fn ($wait) => proc_close(proc_open("$wait exit 5", [], $pipes))), 5],
    'pcntl_waitpid' => [fn () => $gated(function ($wait) {
        $pid = proc_get_status($process = proc_open("$wait exit 6", [], $pipes))['pid'];
        return [pcntl_waitpid($pid, $status) === $pid, pcntl_wexitstatus($status)];
    }), [true, 6]],
    'a full pipe' => [fn () => $gated(function ($wait) {
        $process = proc_open("$wait wc -c", [['pipe', 'r'], ['pipe', 'w']], $pipes);
        return [fwrite($pipes[0], str_repeat('x', 300000)), fclose($pipes[0]), trim(fgets($pipes[1]))];
    }), [300000, true, '300000']],
    'flock' => [fn () => $locked(fn ($path) => flock(fopen($path, 'c'), LOCK_EX)), true],
    'file_put_contents' => [fn () => $locked(fn ($path) => file_put_contents($path, 'text', LOCK_EX)), 4],
    'stream_select' => [function () use ($pair) {
        [[$a, $b], [$c, $d]] = [$pair(), $pair()];
        new Child(fn () => [usleep(0), fwrite($d, 'x')]);
        [$read, $none] = [['a' => $a, 'c' => $c], null];
        return [stream_select($read, $none, $none, 30), array_keys($read)];
    }, [1, ['c']]],
    'stream_select that runs out of time' => [function () use ($pair) {
        [$read, $none] = [$both = $pair(), null];
        return [stream_select($read, $none, $none, 0, 1000), $read];
    }, [0, []]],
    'a sibling assigns to what is selected' => [function () use ($pair) {
        [$read, $none] = [$both = $pair(), null];
        new Child(function () use (&$read, $both) {
            usleep(0);
            $read = 'text';
            fwrite($both[0], 'x');
        });
        return [stream_select($read, $none, $none, 30), array_keys($read)];
    }, [1, [1]]],
    'stream_socket_accept and recvfrom' => [function () {
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        new Child(fn () => [usleep(0), $client = fsockopen('tcp://' . stream_socket_get_name($listener, false)), usleep(1000), fwrite($client, 'hi')]);
        return stream_socket_recvfrom(stream_socket_accept($listener), 10);
    }, 'hi'],
    'a full socket' => [function () use ($pair) {
        [$a, $b] = $pair();
        $reader = new Child(fn () => strlen(stream_get_contents($b)));
        return [fwrite($a, str_repeat('x', 2000000)), fclose($a), $reader->join()];
    }, [2000000, true, 2000000]],
    'a process is dropped while its pipe is read' => [fn () => $gated(function ($wait) {
        $process = proc_open("$wait echo late", [1 => ['pipe', 'w']], $pipes);
        $reader = new Child(fn () => fgets($pipes[1]));
        $process = null;
        return [is_resource($pipes[1]), $reader->join()];
    }), [false, "late\n"]],
];
foreach ($calls as $name => [$call, $expected]) {
    check($name, request(fn () => suspends($call)), [true, $expected]);
}

// These run on a thread, and may be over before the fiber comes to wait. No server is asked about a label that is too long.
$lookups = [
    fn () => gethostbyname('localhost'),
    fn () => gethostbynamel('localhost'),
    fn () => gethostbyaddr('127.0.0.1'),
    fn () => (bool) stream_socket_server('tcp://localhost:0'),
    fn () => @dns_get_record(str_repeat('x', 64), DNS_A),
];
foreach ($lookups as $number => $call) {
    check("look-up $number", request(fn () => suspends($call)), [true, $call()]);
}

$endless = [
    fn () => sleep(1000),
    fn () => fread(($both = $pair())[0], 1),
    fn () => stream_socket_accept(stream_socket_server('tcp://127.0.0.1:0'), -1),
    fn () => [[$read, $none] = [$both = $pair(), null], stream_select($read, $none, $none, null)],
    fn () => exec("while [ -e $folder ]; do sleep 0.05; done >/dev/null 2>&1 </dev/null"),
    fn () => proc_close(proc_open("while [ -e $folder ]; do sleep 0.05; done", [], $pipes)),
];
foreach ($endless as $number => $call) {
    Scope\cancel(($request = new Request($call))->scope);
    check("endless call $number is cancelled", $request->finish(), CANCELLED);
}
report('local');
?>
--EXPECT--
local: 29 checks

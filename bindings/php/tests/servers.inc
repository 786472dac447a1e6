<?php

// Servers of the test's own, on Unix sockets in a temporary folder. They stop with the test.

require_once __DIR__ . '/child.inc';

function find_program(string $pattern): ?string
{
    foreach ([...explode(':', getenv('PATH')), '/usr/sbin', '/usr/lib/postgresql/*/bin'] as $folder) {
        foreach (glob("$folder/$pattern") as $program) {
            return $program;
        }
    }
    return null;
}

// Returns the socket's path. `{socket}` and `{folder}` in the command are filled in.
function start_server(string ...$command): string
{
    register_shutdown_function(function () use (&$server) {
        proc_terminate($server);
        proc_close($server);
    });
    $socket = ($folder = temporary_folder()) . '/socket';
    $command = str_replace(['{socket}', '{folder}'], [$socket, $folder], $command);
    $server = proc_open($command, [1 => ['file', "$folder/log", 'a'], 2 => ['redirect', 1]], $pipes, $folder);
    for ($tries = 0; !@stream_socket_client("unix://$socket"); $tries++) {
        $tries < 3000 && proc_get_status($server)['running'] || exit(file_get_contents("$folder/log"));
        usleep(10000);
    }
    return $socket;
}

// What the lock rule does, first with a module's locking on and then with it off.
function try_locking(string $setting): void
{
    ob_start();
    foreach (['1', '0'] as $locks) {
        ini_set($setting, $locks);
        $holder = scope_with_session("id$locks", ['n' => 1]);
        report_error(fn () => scope_with_session("id$locks"));
        $other = scope_with_session("other$locks", ['n' => 2]);
        $holder = $other = null;
        echo json_encode([
            scope_with_session("id$locks")->run(fn () => $_SESSION),
            scope_with_session("other$locks")->run(fn () => $_SESSION),
        ]), "\n";
    }
}

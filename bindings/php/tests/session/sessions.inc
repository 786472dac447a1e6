<?php

require_once __DIR__ . '/../scopes.inc';

// A directory of this test's own, removed by the --CLEAN-- section even after a fatal error.
function scratch(): string
{
    $name = preg_replace('/(\.clean)?\.php$/', '', get_included_files()[0]);
    return sys_get_temp_dir() . '/scope-test-' . substr(md5($name . PHP_BINARY), 0, 12);
}

function remove_scratch(): void
{
    if (!is_dir($directory = scratch())) {
        return;
    }
    $entries = new RecursiveDirectoryIterator($directory, FilesystemIterator::SKIP_DOTS);
    foreach (new RecursiveIteratorIterator($entries, RecursiveIteratorIterator::CHILD_FIRST) as $path => $entry) {
        $entry->isDir() && !$entry->isLink() ? rmdir($path) : unlink($path);
    }
    rmdir($directory);
}

function make_scratch(): string
{
    remove_scratch();
    mkdir(scratch());
    return scratch();
}

// Sessions cannot start after output, so this buffers it.
function use_sessions(): void
{
    session_save_path(make_scratch());
    ini_set('session.gc_probability', '0');
    ob_start();
}

function open_session(string $id, array $values = []): void
{
    session_id($id);
    session_start();
    $_SESSION = $values + $_SESSION;
}

function scope_with_session(string $id, array $values = [], ?object $handler = null): Scope
{
    $scope = new Scope();
    $scope->run(function () use ($id, $values, $handler) {
        $handler && session_set_save_handler($handler);
        open_session($id, $values);
    });
    return $scope;
}

function is_locked(string $id): bool
{
    return !flock(fopen(scratch() . "/sess_$id", 'r'), LOCK_EX | LOCK_NB);
}

function stored(string $id): string
{
    return "$id holds '" . file_get_contents(scratch() . "/sess_$id") . "'" . (is_locked($id) ? ', locked' : '');
}

function show_stored(string ...$ids): void
{
    foreach ($ids as $id) {
        echo stored($id), "\n";
    }
}

// Runs $code in a new PHP process, to see what its end leaves behind.
function run_process(string $code, string ...$settings): string
{
    $prelude = sprintf(
        'require %s; session_save_path(%s); ini_set("session.gc_probability", "0"); ob_start();',
        var_export(__FILE__, true),
        var_export(scratch(), true),
    );
    file_put_contents($script = scratch() . '/process.php', "<?php $prelude $code");
    $process = start_php([$script], $settings, $pipes);
    $output = stream_get_contents($pipes[1]);
    proc_close($process);
    return $output;
}

function php_options(string $php = PHP_BINARY, string ...$extensions): array
{
    $options = ['-n', '-d', 'extension=' . getenv('SCOPE_EXTENSION')];
    foreach (['session', ...$extensions] as $extension) {
        if (is_file(ini_get('extension_dir') . "/$extension.so")) {
            array_push($options, '-d', "extension=$extension");
        }
    }
    return [$php, ...$options];
}

function start_php(array $arguments, array $settings, ?array &$pipes)
{
    $settings = array_map(fn($setting) => "-d$setting", $settings);
    $streams = [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]];
    return proc_open([...php_options(), ...$settings, ...$arguments], $streams, $pipes);
}

require_once __DIR__ . '/MemoryHandler.inc';
require_once __DIR__ . '/HookedFiles.inc';
require_once __DIR__ . '/WrappingHandler.inc';

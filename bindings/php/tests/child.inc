<?php

// For tests that start a PHP of their own.

// For a PHP in which a module fails to start: the engine then skips its own clean-up.
const UNCHECKED_MEMORY = ['USE_ZEND_ALLOC' => '1', 'ASAN_OPTIONS' => 'detect_leaks=0'];

function test_extension(string $name): string
{
    return getenv('SCOPE_TEST_EXTENSIONS') . "/$name.so";
}

function skip_unless_built(): void
{
    if (!is_file(test_extension('probe'))) {
        exit('skip needs the test extensions that CMake builds');
    }
}

// The setting that loads one of PHP's extensions, unless it is built in.
function loading(string $name): array
{
    $kind = in_array($name, ['opcache', 'xdebug'], true) ? 'zend_extension' : 'extension';
    return is_file(ini_get('extension_dir') . "/$name.so") ? ["$kind=$name"] : [];
}

function with_scope(string ...$test_extensions): array
{
    $files = [getenv('SCOPE_EXTENSION'), ...array_map('test_extension', $test_extensions)];
    return array_map(fn ($file) => "extension=$file", $files);
}

// What PHP printed, and its exit status unless that is 0.
function php(array $settings, array $arguments, array $environment = []): string
{
    $command = [getenv('TEST_PHP_EXECUTABLE'), '-n'];
    $errors = ['display_errors=1', 'log_errors=0', 'error_reporting=-1', 'fatal_error_backtraces=0'];
    foreach ([...$errors, ...$settings] as $setting) {
        array_push($command, '-d', $setting);
    }
    $streams = [1 => ['pipe', 'w'], 2 => ['redirect', 1]];
    $process = proc_open([...$command, ...$arguments], $streams, $pipes, getcwd(), $environment + getenv());
    $output = stream_get_contents($pipes[1]);
    $status = proc_close($process);
    return $output . ($status ? "exit status $status\n" : '');
}

// A folder that lasts as long as the test.
function temporary_folder(): string
{
    mkdir($folder = sys_get_temp_dir() . '/scope-test-' . bin2hex(random_bytes(8)));
    register_shutdown_function(fn () => exec('rm -r ' . escapeshellarg($folder)));
    return $folder;
}

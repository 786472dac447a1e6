<?php

// Answers requests one by one under php-cgi, then interleaved under Scope\serve(), and compares.
// A request is [script: code, server: CGI variables, body: string]; a response is its text.

require_once __DIR__ . '/../../child.inc';

function start_process(array $command, array $settings, array $environment, string $input): string
{
    $options = array_merge(...array_map(fn ($setting) => ['-d', $setting], $settings));
    array_splice($command, 1, 0, ['-n', ...$options]);
    fwrite($stdin = tmpfile(), $input);
    rewind($stdin);
    $environment += array_intersect_key(getenv(), ['USE_ZEND_ALLOC' => 1, 'ASAN_OPTIONS' => 1]);
    // proc_open() would leave out empty values.
    $variables = array_map(fn ($name, $value) => "$name=$value", array_keys($environment), $environment);
    $process = proc_open(['env', '-i', ...$variables, ...$command], [$stdin, ['pipe', 'w'], $log = tmpfile()], $pipes);
    $output = stream_get_contents($pipes[1]);
    $status = proc_close($process);
    rewind($log);
    return $output . ($status % 255 ? "exit status $status: " . stream_get_contents($log) : '');
}

// Without what is random or depends on the clock.
function describe_response(int $status, array $headers, string $body): string
{
    if (getenv('THROUGH_SWOOLE')) {
        // Over HTTP the server frames the body, and the order of different headers means nothing.
        $headers = preg_grep('/^(Server|Date|Connection|Content-Length|Transfer-Encoding):|^[^:]*$/i', $headers, PREG_GREP_INVERT);
        $headers = preg_replace_callback('/^([^:]*): */', fn ($name) => strtolower($name[1]) . ': ', $headers);
        usort($headers, fn ($one, $other) => strtok($one, ':') <=> strtok($other, ':'));
        $body = in_array($status, [204, 304], true) ? '' : $body;
    }
    return preg_replace(
        [
            '/\b[0-9a-f]{32}\b/',
            '/php[A-Za-z0-9]{6}(?:[A-Za-z0-9]{13})?\b/',
            '/\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT/',
            '/(?<=start_time"\]=>\n)\s*int\(\d+\)/',
        ],
        ['<id>', '<upload>', '<date>', '<time>'],
        implode("\n", [$status, ...$headers, '', $body]),
    );
}

function answer_under_cgi(array $request, array $settings): string
{
    // PHP itself leaks after some uncaught exceptions.
    $environment = $request['server'] + UNCHECKED_MEMORY;
    $output = start_process([getenv('TEST_PHP_CGI_EXECUTABLE')], $settings, $environment, $request['body']);
    [$head, $body] = explode("\r\n\r\n", "\r\n$output", 2) + ['', ''];
    $headers = array_filter(explode("\r\n", $head));
    $status = preg_grep('/^Status: /', $headers);
    return describe_response((int) substr(reset($status) ?: 'Status: 200', 8), array_diff($headers, $status), $body);
}

function answer_under_serve(array $requests, array $settings, string $folder): array
{
    file_put_contents($jobs = "$folder/jobs", serialize($requests));
    $command = [getenv('TEST_PHP_EXECUTABLE'), __DIR__ . '/worker.inc'];
    if (getenv('THROUGH_SWOOLE')) {
        $command[1] = __DIR__ . '/../swoole/worker.inc';
        require_once __DIR__ . '/../../state/swoole/swoole.inc';
        $settings = [...$settings, ...array_diff(swoole_settings(), $settings)];
    }
    $stray = start_process($command, [...$settings, ...with_scope()], ['JOBS' => $jobs], '');
    $responses = unserialize(file_get_contents($jobs));
    // If the worker died, the file still holds the requests.
    return array_map(
        fn ($response) => (array_is_list($response) ? describe_response(...$response) : 'none: ') . $stray,
        $responses,
    );
}

// Two sides that both lack a function agree, and prove nothing. A case that wants this error puts
// "undefined" in the name that it calls.
function lacking_in(string $response): ?string
{
    $pattern = '/Call to undefined function [\w\\\\]+|Class "[\w\\\\]+" not found/';
    preg_match_all($pattern, html_entity_decode($response), $errors);
    return current(preg_grep('/undefined\w*("|$)/i', $errors[0], PREG_GREP_INVERT)) ?: null;
}

// For each request that is answered differently, or not at all: both responses.
function differences(array $requests, array $settings, int $copies = 1): array
{
    $folder = temporary_folder();
    $expected = $jobs = [];
    $settings = ['display_errors=1', 'log_errors=0', 'error_reporting=-1', 'session.gc_probability=0', ...$settings];
    mkdir("$folder/cgi");
    mkdir("$folder/serve");
    foreach ($requests as $name => $request) {
        file_put_contents($file = "$folder/" . count($expected) . '.php', $request['script']);
        $request['body'] ??= '';
        $request['server'] = ($request['server'] ?? []) + [
            'REQUEST_METHOD' => $request['body'] === '' ? 'GET' : 'POST',
            'REDIRECT_STATUS' => '1',
            'SCRIPT_FILENAME' => $file,
            'SCRIPT_NAME' => '/index.php',
        ] + ($request['body'] === '' ? [] : [
            'CONTENT_TYPE' => 'application/x-www-form-urlencoded',
            'CONTENT_LENGTH' => (string) strlen($request['body']),
        ]);
        $expected[$name] = answer_under_cgi($request, ["session.save_path=$folder/cgi", ...$settings]);
        for ($copy = 0; $copy < $copies; $copy++) {
            $jobs["$copy $name"] = $request;
        }
    }
    $differences = [];
    foreach (answer_under_serve($jobs, ["session.save_path=$folder/serve", ...$settings], $folder) as $job => $response) {
        $name = explode(' ', $job, 2)[1];
        if ($response !== $expected[$name] || lacking_in($response)) {
            $differences[$name] = [$expected[$name], $response];
        }
    }
    return $differences;
}

function show_differences(array $differences): void
{
    foreach ($differences as $name => $responses) {
        if ($responses[0] === $responses[1]) {
            echo "$name proves nothing, as both sides say: ", lacking_in($responses[0]), "\n";
            continue;
        }
        [$cgi, $serve] = array_map(fn ($response) => explode("\n", $response), $responses);
        $line = array_key_first(array_diff_assoc($cgi, $serve) ?: array_diff_assoc($serve, $cgi));
        $around = fn ($lines) => substr(implode("\n    ", array_slice($lines, $line, 4)), 0, 600);
        echo "$name differs at line $line\n  php-cgi:\n    {$around($cgi)}\n  serve():\n    {$around($serve)}\n";
    }
}

function skip_without_cgi(): void
{
    getenv('TEST_PHP_CGI_EXECUTABLE') || exit('skip needs php-cgi');
}

// Scripts for tests. `pause();` lets other requests run under serve(), and does nothing under php-cgi.
function scripts(array $cases): array
{
    return array_map(function ($case) {
        $case = is_string($case) ? [$case] : $case;
        $pause = getenv('THROUGH_SWOOLE')
            ? 'class_exists("Co", false) && Co::sleep(0.001);'
            : 'Fiber::getCurrent() && Fiber::suspend();';
        $code = str_replace('pause();', $pause, $case[0]);
        return ['script' => "<?php $code"] + $case;
    }, $cases);
}

// Runs three copies of each script at once, and says how many agree. Both sides load the usual
// extensions, and those under the test's --EXTENSIONS--.
function compare(array $cases, string ...$settings): void
{
    $requests = scripts($cases);
    $usual = ['pdo', 'session', 'filter', 'ctype', 'mbstring', 'intl', 'xml', 'simplexml', 'posix', 'sockets'];
    $required = array_diff(array_map('strtolower', get_loaded_extensions()), ['scope']);
    foreach (array_unique([...$usual, ...$required]) as $name) {
        $settings = [...$settings, ...loading($name)];
    }
    show_differences($differences = differences($requests, $settings, 3));
    echo count($requests) - count($differences), ' of ', count($requests), " agree\n";
}

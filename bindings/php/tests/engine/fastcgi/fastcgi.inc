<?php

// Sends several requests to one FastCGI process, and prints what each saw.

require __DIR__ . '/../../servers.inc';

function ask(
    string $socket,
    string $query,
    string $cookie = '',
    string $body = '',
    string $page = __DIR__ . '/page.inc',
): void {
    $environment = [
        'SCRIPT_FILENAME' => $page,
        'REQUEST_METHOD' => $body ? 'POST' : 'GET',
        'CONTENT_TYPE' => 'application/x-www-form-urlencoded',
        'CONTENT_LENGTH' => strlen($body),
        'QUERY_STRING' => $query,
        'HTTP_COOKIE' => $cookie,
    ];
    $command = [find_program('cgi-fcgi'), '-bind', '-connect', $socket];
    $client = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes, null, $environment);
    fwrite($pipes[0], $body);
    fclose($pipes[0]);
    echo $query, "\n", explode("\r\n\r\n", stream_get_contents($pipes[1]), 2)[1], "\n";
    proc_close($client);
}

function server_options(): array
{
    $settings = [...loading('session'), ...loading('filter'), ...loading('intl'), ...with_scope()];
    $settings = [...$settings, 'session.save_path={folder}', 'display_errors=0', 'intl.default_locale=en'];
    return ['-n', ...array_map(fn ($setting) => "-d$setting", $settings)];
}

function ask_several(string $socket): void
{
    ask($socket, 'end=return', 'PHPSESSID=root', 'p=1');
    ask($socket, 'end=exit');
    ask($socket, 'end=fatal', 'PHPSESSID=root');
    ask($socket, 'end=return', 'PHPSESSID=root');
}

function fpm_program(): string
{
    return dirname(PHP_BINARY, 2) . '/sbin/' . str_replace('php', 'php-fpm', basename(PHP_BINARY));
}

function start_cgi(): string
{
    return start_server(getenv('TEST_PHP_CGI_EXECUTABLE'), '-b', '{socket}', ...server_options());
}

function start_fpm(): string
{
    file_put_contents($pool = temporary_folder() . '/fpm.conf', <<<INI
        [global]
        error_log = log
        [test]
        listen = socket
        pm = static
        pm.max_children = 1
        security.limit_extensions = .inc

        INI);
    return start_server(fpm_program(), '-F', '-R', '-p', '{folder}', '-y', $pool, ...server_options());
}

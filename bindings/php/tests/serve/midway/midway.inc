<?php

require_once __DIR__ . '/../server.inc';
require_once __DIR__ . '/../../child.inc';

define('FOLDER', temporary_folder());

function script(string $code): string
{
    file_put_contents($path = tempnam(FOLDER, ''), "<?php $code");
    return $path;
}

// Runs the handlers interleaved, with clients that suspend, and prints their bodies on one line.
function race(string $title, Closure ...$handlers): void
{
    $clients = array_map(fn() => new Client('', true), $handlers);
    $guarded = array_map(fn($handler) => function () use ($handler) {
        try {
            echo $handler();
        } catch (Throwable $thrown) {
            echo $thrown::class, ': ', str_replace(FOLDER, '', $thrown->getMessage());
        }
    }, $handlers);
    finish(...array_map(begin(...), $guarded, $clients));
    echo "$title: ", implode(' | ', array_column($clients, 'body')), "\n";
}

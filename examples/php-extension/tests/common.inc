<?php

function named(string $name): Scope
{
    $scope = new Scope();
    $scope->run(fn () => $_GET['scope'] = $name);
    return $scope;
}

function say(string $event): void
{
    echo $event, ': ', $_GET['scope'] ?? 'root', "\n";
}

function attempt(callable $action): void
{
    try {
        $action();
    } catch (Throwable $error) {
        say($error->getMessage());
    }
}

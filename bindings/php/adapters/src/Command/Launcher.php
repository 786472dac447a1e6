<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * Works out how to start a worker: as a new PHP process, since a fork would share the supervisor's opcache.
 *
 * @internal
 */
final class Launcher
{
    private readonly string $script;

    /** @var list<string> */
    private readonly array $php;

    /** @var list<string> */
    private readonly array $arguments;

    /** @param list<string> $argv */
    public function __construct(private readonly Options $options, array $argv)
    {
        $this->script = Paths::absolute($argv[0]);
        $this->php = [PHP_BINARY, ...PhpSettings::forWorkers($options, $argv[0])];
        $this->arguments = [
            ...array_slice($argv, 1),
            ...$options->public === null ? [] : ["--public=$options->public"],
            ...$options->accessLog === null ? [] : ["--access-log=$options->accessLog"],
        ];
    }

    /** Follows the links to APP and to the command as they are now. */
    public function findRelease(): Release
    {
        clearstatcache(true);
        $app = realpath($this->options->app) ?: throw new \RuntimeException("{$this->options->app} does not exist");
        $script = (is_dir($app) ? realpath(Paths::vendor($app) . '/bin/scope-server') : false)
            ?: realpath($this->script)
            ?: throw new \RuntimeException("$this->script no longer exists");
        return new Release($app, [...$this->php, $script, ...$this->arguments, "--as-worker-of=$app"]);
    }
}

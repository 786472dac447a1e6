<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * scope-server, which runs as the supervisor and, started by that, as each worker.
 *
 * @internal
 */
final class Main
{
    /**
     * @param list<string> $argv
     * @return int the exit status
     */
    public static function run(array $argv, string $ownAutoloader): int
    {
        try {
            $options = Options::parse(array_slice($argv, 1));
            if ($options === null) {
                echo Options::USAGE;
                return 0;
            }
            if ($options->workerApp !== null) {
                Requirements::checkExtensions('scope');
                Requirements::loadPackages($options->workerApp, $ownAutoloader);
                (new Worker($options, $options->workerApp))->run();
                return 0;
            }
            Requirements::checkExtensions('pcntl', 'posix');
            $launcher = new Launcher($options, $argv);
            Requirements::loadPackages($launcher->findRelease()->app, $ownAutoloader);
            $socket = new SharedSocket($options->listen, $options->socketMode);
            return (new Supervisor($options, $launcher, $socket))->run();
        } catch (\InvalidArgumentException | \ValueError $error) {
            Log::write($error->getMessage());
            return 2;
        } catch (\RuntimeException $error) {
            Log::write($error->getMessage());
            return 1;
        }
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;
use Illuminate\Foundation\Bootstrap\HandleExceptions;
use Laravel\Octane\ApplicationFactory;
use Laravel\Octane\Events\RequestReceived;
use Laravel\Octane\RequestContext;
use Laravel\Octane\Worker;

/**
 * Runs a Laravel project through Octane's Worker, which resets it between requests.
 *
 * @internal
 */
final class Laravel
{
    private int $boots = 0;
    private ?int $firstRouteCount = null;

    public function __construct(private readonly string $folder)
    {
        if (!class_exists(Worker::class)) {
            throw new UnusableApplication('A Laravel project needs Octane: run composer require laravel/octane');
        }
    }

    public static function isProject(string $folder): bool
    {
        return is_file("$folder/bootstrap/app.php") || is_file("$folder/.laravel/app.php");
    }

    public function boot(): Closure
    {
        // Octane's own servers set these, and packages ask for the first.
        $_SERVER['LARAVEL_OCTANE'] = $_ENV['LARAVEL_OCTANE'] = '1';
        $_SERVER['APP_RUNNING_IN_CONSOLE'] = $_ENV['APP_RUNNING_IN_CONSOLE'] = 'false';
        $client = new OctaneClient();
        $worker = new Worker(new ApplicationFactory($this->folder), $client);
        $worker->boot();
        self::checkResets($worker);
        $this->checkRoutes($worker);
        register_shutdown_function($worker->terminate(...));
        $showFatalError = (new HandleExceptions())->handleShutdown(...);

        return static function () use ($worker, $client, $showFatalError): void {
            FatalErrors::passTo($showFatalError);
            $context = new RequestContext();
            $worker->handle($client->marshalRequest($context)[0], $context);
            if ($client->isStopped) {
                // Octane has reported the error, and would end its process. Throwing discards the instance.
                throw new \RuntimeException('Octane stopped this copy of the application after an error');
            }
        };
    }

    /** Without its listeners the Worker runs all the same, and shows each user the one before. */
    private static function checkResets(Worker $worker): void
    {
        $app = $worker->application();
        if (!$app->bound('octane') || !$app->make('config')->get('octane.listeners.' . RequestReceived::class)) {
            throw new UnusableApplication(
                'Octane is installed, but its resets are not active: run php artisan optimize:clear, '
                    . 'and check that package discovery or bootstrap/providers.php registers its service provider',
            );
        }
    }

    /** Routes that a file loads with require_once would be missing from all instances but the first. */
    private function checkRoutes(Worker $worker): void
    {
        if ($this->boots++ < 2) {
            $count = count($worker->application()->make('router')->getRoutes()->getRoutes());
            if ($count < $this->firstRouteCount ??= $count) {
                throw new UnusableApplication('A second boot has fewer routes: use require, and not require_once');
            }
        }
    }
}

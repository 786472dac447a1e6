<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;
use Illuminate\Foundation\Application as Container;
use Illuminate\Foundation\Bootstrap\HandleExceptions;
use Laravel\Octane\ApplicationFactory;
use Laravel\Octane\Events\RequestReceived;
use Laravel\Octane\RequestContext;
use Laravel\Octane\Worker;
use Scope\Adapters\Blade;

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
        $worker = new Worker($this->applicationFactory(), $client);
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

    /** Package discovery misses Blade's provider if it is switched off, or its cache is old. */
    private function applicationFactory(): ApplicationFactory
    {
        if (extension_loaded('scope')) {
            Blade\ServiceProvider::install();
        }
        return new class ($this->folder) extends ApplicationFactory {
            /** @param array<string, mixed> $initialInstances */
            public function bootstrap(Container $app, array $initialInstances = []): Container
            {
                $app->registered(static fn () => $app->register(Blade\ServiceProvider::class));
                return parent::bootstrap($app, $initialInstances);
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

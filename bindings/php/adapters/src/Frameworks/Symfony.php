<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;
use Symfony\Component\ErrorHandler\ErrorHandler;
use Symfony\Component\EventDispatcher\EventDispatcherInterface;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Event\RequestEvent;
use Symfony\Component\HttpKernel\EventListener\AbstractSessionListener;
use Symfony\Component\HttpKernel\HttpKernelInterface;
use Symfony\Component\HttpKernel\KernelEvents;
use Symfony\Component\HttpKernel\KernelInterface;
use Symfony\Component\Runtime\Runner\Symfony\HttpKernelRunner;
use Symfony\Component\Runtime\RuntimeInterface;
use Symfony\Component\Runtime\SymfonyRuntime;

/**
 * Runs a Symfony project's public/index.php through its Runtime. The kernel resets its services between requests.
 *
 * @internal
 */
final class Symfony
{
    private readonly string $frontController;

    /** @var array<mixed> extra.runtime in composer.json */
    private readonly array $configuration;

    public function __construct(private readonly string $folder)
    {
        if (!class_exists(SymfonyRuntime::class)) {
            throw new UnusableApplication('A Symfony project needs its Runtime: run composer require symfony/runtime');
        }
        $manifest = (array) json_decode((string) @file_get_contents("$folder/composer.json"), true);
        $extra = (array) ($manifest['extra'] ?? []);
        $this->configuration = (array) (($extra['runtime'] ?? null) ?: []);
        $public = is_string($extra['public-dir'] ?? null) ? $extra['public-dir'] : 'public';
        $this->frontController = "$folder/$public/index.php";
        // An older one would answer a request that does not exist.
        if (!str_contains((string) @file_get_contents($this->frontController), 'autoload_runtime')) {
            throw new UnusableApplication("$this->frontController must use the Runtime's autoload_runtime.php");
        }
    }

    public static function isProject(string $folder): bool
    {
        $marks = ["$folder/config/bundles.php", "$folder/src/Kernel.php", "$folder/bin/console"];
        return interface_exists(KernelInterface::class) && array_filter($marks, is_file(...)) !== [];
    }

    public function boot(): Closure
    {
        $_SERVER['APP_RUNTIME_MODE'] = 'web=1&worker=1';
        $kernel = $this->makeKernel();
        if ($kernel instanceof KernelInterface) {
            $kernel->boot();
            self::buildSessionHandler($kernel);
        }
        $isDebug = $kernel instanceof KernelInterface && $kernel->isDebug();
        $showFatalError = static fn () => ErrorHandler::handleFatalError();

        return static function () use ($kernel, $isDebug, $showFatalError): void {
            FatalErrors::passTo($showFatalError);
            // The Runtime's getRunner() keeps its first Request for ever.
            (new HttpKernelRunner($kernel, Request::createFromGlobals(), $isDebug))->run();
        };
    }

    /** What autoload_runtime.php does before it answers one request and exits. */
    private function makeKernel(): HttpKernelInterface
    {
        $factory = Script::run($this->frontController);
        if (!is_callable($factory)) {
            throw new UnusableApplication("$this->frontController must return a closure");
        }
        [$factory, $arguments] = $this->makeRuntime()->getResolver($factory)->resolve();
        $kernel = $factory(...$arguments);
        return $kernel instanceof HttpKernelInterface ? $kernel : throw new UnusableApplication(
            "The closure in $this->frontController must return a kernel, not " . get_debug_type($kernel),
        );
    }

    private function makeRuntime(): RuntimeInterface
    {
        $options = $_SERVER['APP_RUNTIME_OPTIONS'] ?? $_ENV['APP_RUNTIME_OPTIONS'] ?? [];
        $options = (array) (is_string($options) ? json_decode($options, true, flags: JSON_THROW_ON_ERROR) : $options);
        $project = $this->configuration['project_dir'] ?? null;
        $options += ['project_dir' => is_string($project) ? realpath("$this->folder/$project") : $this->folder];
        $options += array_diff_key($this->configuration, ['class' => true, 'autoload_template' => true]);
        $class = $_SERVER['APP_RUNTIME'] ?? $_ENV['APP_RUNTIME'] ?? $this->configuration['class']
            ?? SymfonyRuntime::class;
        return is_string($class) && is_subclass_of($class, RuntimeInterface::class)
            ? new $class($options)
            : throw new UnusableApplication('APP_RUNTIME or extra.runtime.class does not name a runtime');
    }

    /**
     * NativeFileSessionHandler sets session.save_path when it is built. If a request built it, the setting would end
     * with that request. The service is private, so it is reached as a request reaches it; no session is started.
     */
    private static function buildSessionHandler(KernelInterface $kernel): void
    {
        $container = $kernel->getContainer();
        $events = $container->has('event_dispatcher') ? $container->get('event_dispatcher') : null;
        $listeners = $events instanceof EventDispatcherInterface ? $events->getListeners(KernelEvents::REQUEST) : [];
        foreach ($listeners as $listener) {
            if (is_array($listener) && $listener[0] instanceof AbstractSessionListener) {
                $request = new Request();
                $listener[0]->onKernelRequest(new RequestEvent($kernel, $request, HttpKernelInterface::MAIN_REQUEST));
                $request->getSession();
            }
        }
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Illuminate\Foundation\Application;
use Illuminate\Mail\Markdown;
use Illuminate\View\Compilers\BladeCompiler;
use Illuminate\View\Engines\EngineResolver;
use Illuminate\View\Factory;

/** Lets the fibers of a Laravel application render in parallel. Package discovery registers it. */
final class ServiceProvider extends \Illuminate\Support\ServiceProvider
{
    /** Until this is called the provider changes nothing, so the project also runs without the extension. */
    public static function install(): void
    {
        Lineage::install();
    }

    public function register(): void
    {
        $this->replace('view', Factory::class, FiberFactory::class);
        $this->replace('blade.compiler', BladeCompiler::class, FiberCompiler::class);
        $this->replace(Markdown::class, Markdown::class, FiberMarkdown::class);
        // A package that has an engine of its own registers it later.
        $this->app->extend('view.engine.resolver', static function (EngineResolver $engines): EngineResolver {
            if (Lineage::isInstalled()) {
                $engines->register('blade', self::makeEngine(...));
            }
            return $engines;
        });
    }

    /** A subclass that the application has put there stays. */
    private function replace(string $service, string $stockClass, string $class): void
    {
        $this->app->extend($service, static function (object $stock) use ($stockClass, $class): object {
            return Lineage::isInstalled() && $stock::class === $stockClass ? $class::replacing($stock) : $stock;
        });
    }

    /** For Octane's present copy of the application. */
    private static function makeEngine(): FiberEngine
    {
        $app = Application::getInstance();
        $engine = new FiberEngine($app->make('blade.compiler'), $app->make('files'));
        $app->terminating(static fn () => $engine->forgetCompiledOrNotExpired());
        return $engine;
    }
}

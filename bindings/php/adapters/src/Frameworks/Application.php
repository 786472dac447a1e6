<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;

/** Turns a project's folder or a PHP file into a closure that boots it. It needs no particular server. */
final class Application
{
    /**
     * Call it once, in the root, with the project's autoloader loaded.
     *
     * @return Closure(): Closure to be called inside each new Scope\Instance; it returns the request handler
     * @throws UnusableApplication
     */
    public static function load(string $path): Closure
    {
        $boot = match (true) {
            is_file($path) => Script::run($path),
            Laravel::isProject($path) => (new Laravel($path))->boot(...),
            Symfony::isProject($path) => (new Symfony($path))->boot(...),
            default => throw new UnusableApplication(
                "$path is neither a Laravel nor a Symfony project. For another application, name a PHP file.",
            ),
        };
        if (!$boot instanceof Closure) {
            $type = get_debug_type($boot);
            throw new UnusableApplication("$path must return a Closure that boots the application, not $type");
        }
        $variables = $_SERVER;
        return static fn (): Closure => self::boot($boot, $variables, $path);
    }

    /** @param array<mixed> $variables */
    private static function boot(Closure $boot, array $variables, string $path): Closure
    {
        $_SERVER = $variables;
        $handler = $boot();
        if (!$handler instanceof Closure) {
            $type = get_debug_type($handler);
            throw new UnusableApplication("The closure of $path must return the handler, a Closure, not $type");
        }
        // Frameworks load .env into $_SERVER at boot, and look there later. HTTP_* would pass for a header.
        $isSetting = static fn (int|string $name): bool => !str_starts_with((string) $name, 'HTTP_');
        $settings = array_filter(array_diff_key($_SERVER, $variables), $isSetting, ARRAY_FILTER_USE_KEY);
        return $settings === [] ? $handler : static function () use ($handler, $settings): void {
            $_SERVER += $settings;
            $handler();
        };
    }
}

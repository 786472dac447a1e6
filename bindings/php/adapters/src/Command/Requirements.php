<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

use Composer\Autoload\ClassLoader;
use RuntimeException;

/**
 * Loads what the server needs, or names what is missing.
 *
 * @internal
 */
final class Requirements
{
    private const PACKAGES = [
        'libscope/adapters' => 'Scope\Adapters\install',
        'react/async' => 'React\Async\await',
        'react/http' => \React\Http\HttpServer::class,
    ];

    public static function checkExtensions(string ...$names): void
    {
        foreach ($names as $name) {
            if (!extension_loaded($name)) {
                $file = php_ini_loaded_file() ?: 'php.ini';
                throw new RuntimeException("The PHP extension $name is missing: add extension=$name to $file");
            }
            if ($name === 'scope' && !function_exists('Scope\serve')) {
                throw new RuntimeException('The PHP extension scope was built without Scope\serve()');
            }
        }
    }

    /** A project's own packages come first. The command's fill in if it was installed elsewhere. */
    public static function loadPackages(string $app, string $ownAutoloader): void
    {
        $projectLoader = null;
        if (is_dir($app)) {
            $file = Paths::vendor($app) . '/autoload.php';
            $projectLoader = is_file($file)
                ? require $file
                : throw new RuntimeException("$file is missing: run composer install, or name a PHP file");
        }
        if (!function_exists(self::PACKAGES['libscope/adapters']) && is_file($ownAutoloader)) {
            require $ownAutoloader;
            if ($projectLoader instanceof ClassLoader) {
                $projectLoader->unregister();
                $projectLoader->register(prepend: true);
            }
        }
        $isMissing = static fn (string $name): bool => !function_exists($name) && !class_exists($name);
        $missing = implode(' ', array_keys(array_filter(self::PACKAGES, $isMissing)));
        if ($missing !== '') {
            throw new RuntimeException("The server lacks packages: run composer require $missing");
        }
    }
}

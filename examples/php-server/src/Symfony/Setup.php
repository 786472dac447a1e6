<?php

declare(strict_types=1);

namespace Example\Symfony;

use Example\Host;
use PDO;
use Symfony\Component\Routing\Generator\Dumper\CompiledUrlGeneratorDumper;
use Symfony\Component\Routing\Matcher\Dumper\CompiledUrlMatcherDumper;
use Symfony\Component\Routing\Route;
use Symfony\Component\Routing\RouteCollection;

/** What a deployment would prepare: compiled routes and a database. Both are made on first use. */
final class Setup
{
    /** @return array<mixed> */
    public static function matcherRoutes(): array
    {
        return self::compiled('matcher', CompiledUrlMatcherDumper::class);
    }

    /** @return array<mixed> */
    public static function generatorRoutes(): array
    {
        return self::compiled('generator', CompiledUrlGeneratorDumper::class);
    }

    public static function databaseDsn(): string
    {
        return 'sqlite:' . self::file('books.sqlite', static function (string $path): void {
            $database = new PDO("sqlite:$path");
            $database->exec('CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, year INTEGER)');
            $database->exec("INSERT INTO books (title, year) VALUES
                ('Pride and Prejudice', 1813), ('Frankenstein', 1818), ('Moby-Dick', 1851), ('Dracula', 1897)");
        });
    }

    private static function routes(): RouteCollection
    {
        $routes = new RouteCollection();
        $routes->add('books', new Route('/symfony/{reader}', ['_controller' => 'books', 'reader' => 'world']));
        $routes->add('index', new Route('/symfony/', ['_controller' => 'books', 'reader' => 'world']));
        $routes->add('visits', new Route('/symfony/{reader}/visits', ['_controller' => 'visits']));
        return $routes;
    }

    /**
     * @param class-string<CompiledUrlMatcherDumper|CompiledUrlGeneratorDumper> $dumper
     * @return array<mixed>
     */
    private static function compiled(string $name, string $dumper): array
    {
        $write = static fn (string $path) => file_put_contents($path, (new $dumper(self::routes()))->dump());
        return (array) require self::file("routes-$name-" . filemtime(__FILE__) . '.php', $write);
    }

    /** @param \Closure(string): mixed $write */
    private static function file(string $name, \Closure $write): string
    {
        $path = Host::dataPath($name);
        if (!is_file($path)) {
            // Another worker must not find it half written.
            $write($draft = "$path." . getmypid());
            rename($draft, $path);
        }
        return $path;
    }
}

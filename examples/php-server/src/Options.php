<?php

declare(strict_types=1);

namespace Example;

use InvalidArgumentException;

/** The server's command line. */
final class Options
{
    public const USAGE = <<<'TEXT'
        Usage: server.php [OPTION...]
          --listen=HOST:PORT   127.0.0.1:8080 by default; port 0 takes a free one
          --connections=N      how many clients to serve at once, 256 by default; others wait
          --redis=HOST:PORT    keep sessions in Redis instead of files
          --app=FILE           a PHP file that returns the request handler, a Closure
        Sessions, uploads and logs go to the folder $APP_DATA, by default examples/php-server/var.

        TEXT;

    public string $listen = '127.0.0.1:8080';
    public int $connections = 256;
    public ?string $redis = null;
    public string $app = __DIR__ . '/../apps/both.php';

    /**
     * getopt() would pass over a misspelt option in silence.
     *
     * @param list<string> $arguments
     * @return self|null null when help is asked for
     */
    public static function parse(array $arguments): ?self
    {
        $options = new self();
        while (($argument = array_shift($arguments)) !== null) {
            if ($argument === '--help' || $argument === '-h') {
                return null;
            }
            [$name, $value] = explode('=', $argument, 2) + [1 => null];
            $value ??= array_shift($arguments) ?? '';
            match ($name) {
                '--listen' => $options->listen = $value,
                '--redis' => $options->redis = $value,
                '--connections' => $options->connections = ctype_digit($value) && $value > 0
                    ? (int) $value
                    : throw new InvalidArgumentException('--connections takes a positive number'),
                '--app' => $options->app = is_file($value)
                    ? (string) realpath($value)
                    : throw new InvalidArgumentException("--app: \"$value\" is not a file"),
                default => throw new InvalidArgumentException("Unknown option $name\n" . rtrim(self::USAGE)),
            };
        }
        return $options;
    }
}

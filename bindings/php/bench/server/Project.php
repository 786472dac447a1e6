<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;

/** An application that is measured. All have the pages that tests/apps/README.md describes. */
enum Project: string
{
    case Laravel = 'laravel';
    case Symfony = 'symfony';
    case Plain = 'plain';

    public function label(): string
    {
        return $this === self::Plain ? 'No framework' : $this->name;
    }

    public function folder(): string
    {
        return (string) realpath(($this === self::Plain ? __DIR__ : FrameworkSite::APPS) . "/$this->value");
    }

    /** @return list<string> scope-server and its APP */
    public function command(): array
    {
        return $this === self::Plain
            ? [__DIR__ . '/vendor/bin/scope-server', $this->folder() . '/app.php']
            : [$this->folder() . '/vendor/bin/scope-server', $this->folder()];
    }

    /**
     * Builds the caches that a deployment would, in the site's folder.
     *
     * @param array<string, string> $settings further variables, which those caches may keep
     * @return array<string, string> the environment in which to run it
     */
    public function prepare(Site $site, FrameworkSite $services, bool $isPersistent, array $settings = []): array
    {
        $environment = [
            'SESSION_FOLDER' => "$site->data/sessions",
            'DB_PERSISTENT' => $isPersistent ? '1' : '0',
            ...match ($this) {
                self::Laravel => [
                    'APP_CONFIG_CACHE' => "$site->data/config.php",
                    'APP_EVENTS_CACHE' => "$site->data/events.php",
                    'APP_ROUTES_CACHE' => "$site->data/routes.php",
                    'VIEW_COMPILED_PATH' => "$site->data/tmp",
                ],
                // Real variables, so that php-fpm need not parse .env for each request.
                self::Symfony => [
                    ...parse_ini_string(preg_replace('/^(#|DB_PERSISTENT).*/m', '', $this->dotEnv()) ?? '') ?: [],
                    'APP_CACHE_DIR' => "$site->data/cache",
                    'APP_RUNTIME_OPTIONS' => '{"disable_dotenv": true}',
                ],
                self::Plain => [],
            },
        ] + $settings + $services->environment;
        /** @var array<string, string> $environment */
        if ($this !== self::Plain) {
            [$console, $task] = $this === self::Laravel ? ['artisan', 'optimize'] : ['bin/console', 'cache:warmup'];
            $process = new Process([PHP_BINARY, $this->folder() . "/$console", $task], "$site->data/log", $environment);
            $process->wait() === 0 || throw new \RuntimeException("$console $task failed: {$process->output()}");
        }
        return $environment;
    }

    private function dotEnv(): string
    {
        return (string) file_get_contents($this->folder() . '/.env');
    }
}

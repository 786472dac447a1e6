<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * The options of PHP itself for a worker: the supervisor's own, over defaults that suit a server.
 *
 * @internal
 */
final class PhpSettings
{
    /** @return list<string> */
    public static function forWorkers(Options $options, string $script): array
    {
        $inherited = self::ownOptions($script);
        $hasOwnFile = preg_grep('/^(-c|--php-ini)/', $inherited) !== [] || getenv('PHPRC') !== false;
        $defaults = array_diff_key(self::defaults($options), self::chosenInFiles($hasOwnFile));
        $define = static fn (string $name, string $value): string => "-d$name=$value";
        return [
            ...array_map($define, array_keys($defaults), $defaults),
            ...self::needsOpcache($options) ? ['-dzend_extension=opcache'] : [],
            ...$inherited,
            ...array_map(static fn (string $setting): string => "-d$setting", $options->settings),
        ];
    }

    /** @return array<string, string> these win over the system's php.ini, which was written for scripts */
    private static function defaults(Options $options): array
    {
        $atLeast = static fn (string $name, int $least): array
            => [$name => (string) max($least, ini_parse_quantity((string) ini_get($name)))];
        return [
            'display_errors' => '0',
            'log_errors' => '1',
            'opcache.enable_cli' => '1',
            // Symfony takes APCu for enabled wherever PHP_SAPI is not "cli".
            'apc.enable_cli' => '1',
            // A full opcache retires its worker.
            ...$atLeast('opcache.memory_consumption', 256),
            ...$atLeast('opcache.interned_strings_buffer', 32),
            ...$atLeast('opcache.max_accelerated_files', 32531),
            // It is for all of a worker's requests together, and one worker may hold every instance.
            ...$atLeast('memory_limit', (512 + 16 * $options->instances) << 20),
        ];
    }

    /** @return array<mixed> by name, the settings in conf.d and in a php.ini that the user named */
    private static function chosenInFiles(bool $hasOwnFile): array
    {
        $scanned = trim((string) php_ini_scanned_files());
        $files = [$hasOwnFile ? php_ini_loaded_file() : false, ...explode(",\n", $scanned)];
        $read = static fn (string $file): array => @parse_ini_file($file, scanner_mode: INI_SCANNER_RAW) ?: [];
        return array_merge(...array_map($read, array_filter($files)));
    }

    private static function needsOpcache(Options $options): bool
    {
        return !extension_loaded('Zend OPcache')
            && preg_grep('/^zend_extension=.*opcache/', $options->settings) === []
            && is_file(ini_get('extension_dir') . '/opcache.so');
    }

    /**
     * PHP does not tell a script what came before its name.
     *
     * @return list<string>
     */
    private static function ownOptions(string $script): array
    {
        $words = array_slice(explode("\0", (string) file_get_contents('/proc/self/cmdline')), 1);
        $options = array_slice($words, 0, (int) array_search($script, $words, true));
        return array_values(array_diff($options, ['-f', '--file']));
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/** @internal */
final class Paths
{
    /** Links stay unresolved, also those that led the shell to its directory, so that a reload can follow them anew. */
    public static function absolute(string $path): string
    {
        if (str_starts_with($path, '/')) {
            return $path;
        }
        [$shell, $real] = [(string) getenv('PWD'), (string) getcwd()];
        return ($shell !== '' && realpath($shell) === $real ? $shell : $real) . "/$path";
    }

    /** Where Composer has put a project's packages. */
    public static function vendor(string $project): string
    {
        $manifest = json_decode((string) @file_get_contents("$project/composer.json"), true);
        $config = is_array($manifest) ? $manifest['config'] ?? null : null;
        $folder = is_array($config) && is_string($config['vendor-dir'] ?? null) ? $config['vendor-dir'] : 'vendor';
        return str_starts_with($folder, '/') ? $folder : "$project/$folder";
    }
}

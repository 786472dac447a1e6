<?php

/*
 * Guzzle has no hook that every transfer passes. But CurlFactory calls these two by their unqualified names,
 * for which PHP looks in its namespace first. PHP does so once, so they have to exist before any transfer.
 */

declare(strict_types=1);

namespace GuzzleHttp\Handler;

use CurlHandle;
use Scope\Adapters\Guzzle\Transfer;

if (!\function_exists('GuzzleHttp\Handler\curl_setopt')) {
    function curl_setopt(CurlHandle $handle, int $option, mixed $value): bool
    {
        $value = $value instanceof \Closure ? Transfer::adapt($handle, $option, $value) : $value;
        return \curl_setopt($handle, $option, $value);
    }

    /** @param array<int, mixed> $options */
    function curl_setopt_array(CurlHandle $handle, array $options): bool
    {
        foreach ($options as $option => $value) {
            if (!curl_setopt($handle, $option, $value)) {
                return false;
            }
        }
        return true;
    }
}

<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * Returns $variables and the CGI variables of a request's headers, or null if one of those is there already,
     * as when a name has several spellings.
     *
     * @param string[] $variables
     * @param mixed[] $headers by name, each a string or a list of strings
     * @return array<string, string>|null
     */
    function with_headers(array $variables, array $headers): ?array
    {
    }
}

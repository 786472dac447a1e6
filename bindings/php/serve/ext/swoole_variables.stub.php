<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * The CGI variables of a Swoole\Http\Request. It is declared only where Swoole is loaded.
     *
     * @internal
     * @param mixed[] $server the request's property of that name
     * @param mixed[] $header likewise
     * @param mixed[] $fixed these win over the request's
     * @return array<string, string>
     */
    function swoole_variables(array $server, array $header, array $fixed): array
    {
    }
}

<?php

/** @generate-class-entries */

/** @return string[] */
function getallheaders(): array
{
}

/** @return string[] */
function apache_request_headers(): array
{
}

/** Ends the response, while the handler goes on. False outside a request, and if it has ended already. */
function fastcgi_finish_request(): bool
{
}

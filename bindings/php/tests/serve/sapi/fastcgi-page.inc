<?php

// Serves a request from inside the page of the FastCGI tests, whose fiber is still suspended.

require __DIR__ . '/../../engine/fastcgi/page.inc';
require __DIR__ . '/../server.inc';

echo serve(fn () => show('request'), ['QUERY_STRING' => 'end=own'])->body;

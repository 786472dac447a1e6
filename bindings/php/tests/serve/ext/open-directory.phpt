--TEST--
A directory that a request leaves open is closed in that request
--FILE--
<?php
require __DIR__ . '/../server.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Listing
{
    public static array $closedIn = [];
    public $context;

    public function dir_opendir(): bool
    {
        return true;
    }

    public function dir_closedir(): bool
    {
        self::$closedIn[] = $_GET['name'] ?? 'the server';
        return true;
    }
}

stream_wrapper_register('listing', Listing::class);
serve(fn () => (bool) opendir('listing://'), ['QUERY_STRING' => 'name=first']);
serve(fn () => (bool) dir('listing://'), ['QUERY_STRING' => 'name=second']);
serve(function () use (&$kept) {
    $kept = opendir(__DIR__);
}, ['QUERY_STRING' => 'name=third']);
echo implode(', ', Listing::$closedIn), "\n";
var_dump(is_string(readdir($kept)));
?>
--EXPECT--
first, second
bool(true)

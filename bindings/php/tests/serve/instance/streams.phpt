--TEST--
The wrappers and filters that an instance registers are its own
--FILE--
<?php
require __DIR__ . '/instances.inc';

class Wrapper
{
    public $context;
    public static $registered = false;

    public static function once(): void
    {
        self::$registered = self::$registered || stream_wrapper_register('own', self::class);
    }

    // phpcs:ignore PSR1.Methods.CamelCapsMethodName
    public function url_stat(): array
    {
        return ['size' => 1];
    }
}

class Upper extends php_user_filter
{
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $bucket->data = strtoupper($bucket->data);
            stream_bucket_append($out, $bucket);
        }
        return PSFS_PASS_ON;
    }
}

stream_wrapper_register('root', Wrapper::class);
stream_filter_register('root', Upper::class);
$resources = count(get_resources('stream factory'));
[$a, $b, $c] = [new Scope\Instance(), new Scope\Instance(), new Scope\Instance()];
$a->run(function () {
    Wrapper::once();
    stream_filter_register('own', Upper::class);
    stream_wrapper_unregister('root');
    stream_wrapper_unregister('glob');
});
serve_in($b, Wrapper::once(...));
serve_in($b, fn () => stream_filter_register('own', Upper::class));
$filtered = fn ($name) => @file_get_contents("php://filter/read=$name/resource=data:,x");
everywhere('wrappers', fn () => array_values(array_intersect(['glob', 'root', 'own'], stream_get_wrappers())), $a, $b, $c);
everywhere('filters', fn () => $filtered('root') . $filtered('own'), $a, $b, $c);
stream_wrapper_unregister('root');
everywhere('still there', fn () => @filesize('root://'), $c);
$a = $b = $c = null;
echo $filtered('root'), ' ', count(get_resources('stream factory')) - $resources, "\n";

// Each takes the place in memory of the one before.
for ($i = 0; $i < 3; $i++) {
    stream_wrapper_register('again', Wrapper::class);
    $instance = new Scope\Instance();
    stream_wrapper_unregister('again');
    echo serve_in($instance, fn () => print filesize("again://$i"))->body;
    $instance = null;
}
echo "\n", count(get_resources('stream factory')) - $resources, "\n";
?>
--EXPECT--
wrappers: ["glob","root"] ["own"] ["glob","root","own"] ["glob","root"]
filters: "Xx" "XX" "XX" "Xx"
still there: false 1
X -1
111
-1

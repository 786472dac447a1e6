--TEST--
A request waits for a file behind a wrapper that suspends, and not for a fiber that is garbage
--INI--
default_socket_timeout=2
zend.enable_gc=1
opcache.file_update_protection=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Remote
{
    public $context;
    private string $text = '<?php Fiber::suspend(); if (true) { function remote() { return "found"; } }';

    public function stream_open()
    {
        return Fiber::suspend() ?? true;
    }

    public function stream_read()
    {
        return [$this->text, $this->text = ''][0];
    }

    public function __call($name, $arguments)
    {
        return $name === 'stream_eof' ? $this->text === '' : [];
    }
}
stream_wrapper_register('remote', Remote::class);
$use = function () {
    require_once 'remote://file';
    return remote();
};
race('wrapper', $use, $use, $use);

function abandon(Closure $work): void
{
    $GLOBALS['pauses'] = true;
    $holder = new stdClass();
    $holder->fiber = new Fiber(fn () => [$work(), $holder]);
    $holder->fiber->start();
    $GLOBALS['pauses'] = false;
}
$file = script('$GLOBALS["pauses"] && Fiber::suspend(); return "ran";');
$include = fn () => require_once $file;
serve(fn () => abandon($include));
race('file', $include);

spl_autoload_register(fn ($class) => [$GLOBALS['pauses'] && Fiber::suspend(), eval("class $class {}")]);
$load = fn () => get_class(new Basket());
serve(fn () => abandon($load));
race('class', $load);
?>
--EXPECT--
wrapper: found | found | found
file: ran
class: Basket

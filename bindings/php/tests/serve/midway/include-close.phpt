--TEST--
A file does not count as included if its wrapper's stream_close() has kept it from running
--INI--
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/midway.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Remote
{
    public static ?Closure $onClose = null;
    public $context;
    private string $text;

    public function stream_open($path)
    {
        $this->text = '<?php function ' . basename($path) . '() {} return "ran";';
        return true;
    }

    public function stream_read()
    {
        return [$this->text, $this->text = ''][0];
    }

    public function stream_close()
    {
        [$action, self::$onClose] = [self::$onClose, null];
        $action && $action();
    }

    public function __call($name, $arguments)
    {
        return $name === 'stream_eof' ? $this->text === '' : [];
    }
}
stream_wrapper_register('remote', Remote::class);
$endings = ['throws' => fn () => throw new Exception(), 'exits' => fn () => exit(), 'is_dropped' => Fiber::suspend(...)];
$endings['fails'] = fn () => @trigger_error('', E_USER_ERROR);
foreach ($endings as $name => Remote::$onClose) {
    $include = fn () => require_once "remote://$name";
    begin(function () use ($include) {
        try {
            $include();
        } catch (Exception) {
        }
    });
    race($name, $include, $include);
}
Remote::$onClose = Fiber::suspend(...);
race('suspends', ...array_fill(0, 2, fn () => require_once 'remote://suspends'));
?>
--EXPECT--
throws: ran | 1
exits: ran | 1
is_dropped: ran | 1
fails: ran | 1
suspends: ran | 1

--TEST--
bindTo(), bind(), call() and clone keep the scope
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

class Box
{
    public function __construct(private string $content)
    {
    }
}

[$a] = scopes('a');
$bound = $a->bind(function () {
    static $calls = 0;
    say(($this->content ?? 'no box') . ' ' . ++$calls);
});
$bound->bindTo(new Box('bindTo'), Box::class)();
Closure::bind($bound, new Box('bind'), Box::class)();
$bound->call(new Box('call'));
$boxed = $bound->bindTo(new Box('clone'), Box::class);
$copy = clone $boxed;
unset($bound);
$boxed();
$copy();
$a->bind(fn () => yield say($this->content))->call(new Box('generator'))->current();

$function = strlen(...);
var_dump($a->bind($function) == $a->bind(strlen(...)), $a->bind($function) == $function);
var_dump($a->bind($function) == (new Scope())->bind($function), $function == $a->bind($function));
?>
--EXPECT--
bindTo 1: a
bind 1: a
call 1: a
clone 2: a
clone 2: a
generator: a
bool(true)
bool(false)
bool(false)
bool(false)

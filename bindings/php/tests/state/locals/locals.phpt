--TEST--
Scope\locals() is the scope's own, dies in it, and may refer to it
--FILE--
<?php

require __DIR__ . '/../../scopes.inc';

$key = new stdClass();
[$a, $b, $c] = scopes('a', 'b', 'c');
$a->run(fn () => Scope\locals()[$key] = witness('value of a'));
var_dump($a->run(fn () => count(Scope\locals())), $b->run(fn () => count(Scope\locals())), count(Scope\locals()));
$a = null;

$b->run(fn () => Scope\locals()[$key] = Scope::getCurrent());
$weak = WeakReference::create($b);
$b = null;
gc_collect_cycles();
var_dump($weak->get());

$c->run(fn () => Scope\locals()[$key] = witness('value of a dropped key'));
$key = null;

final class Phoenix
{
    public function __destruct()
    {
        static $lives = 2;
        echo "phoenix\n";
        --$lives && Scope\locals()[$GLOBALS['weak']] = new self();
    }
}
(new Scope())->run(fn () => Scope\locals()[$weak] = new Phoenix());
Scope\locals()[$weak] = witness('value of the root');
echo "done\n";
?>
--EXPECT--
int(1)
int(0)
int(0)
value of a dies: a
NULL
value of a dropped key dies: root
phoenix
phoenix
done
value of the root dies: root

--TEST--
A generator that is cancelled while it runs gets Cancelled at its next yield from, and drops the operand
--FILE--
<?php
class Operand extends ArrayIterator
{
    public function __destruct()
    {
        echo "dropped\n";
    }
}

function outer(): Generator
{
    Scope\cancel(Scope::getCurrent());
    try {
        yield from new Operand([1]);
    } catch (Scope\Cancelled $cancelled) {
        echo 'line ', $cancelled->getLine(), ' in ', $cancelled->getTrace()[0]['function'], "\n";
    }
}

(new Scope())->run(outer(...))->current();
?>
--EXPECT--
dropped
line 14 in outer

--TEST--
An exit from elsewhere unwinds a handler that is suspended inside another scope, and nothing more
--FILE--
<?php
require __DIR__ . '/../server.inc';

$suspensions = [
    'run' => fn () => (new Scope())->run(fn () => Fiber::suspend()),
    'bound callback' => fn () => (new Scope())->bind(fn () => Fiber::suspend())(),
    'generator' => fn () => (new Scope())->run(fn () => yield Fiber::suspend())->current(),
    'inner request' => fn () => serve(fn () => Fiber::suspend()),
];
foreach ($suspensions as $name => $suspend) {
    $fiber = begin(function () use ($suspend, &$leave) {
        $leave = Scope::getCurrent()->bind(fn () => exit('left'));
        $suspend();
        echo ' but went on';
    }, $client = new Client());
    $leave();
    finish($fiber);
    $client->show($name);
}
?>
--EXPECT--
run: 200 [] left
bound callback: 200 [] left
generator: 200 [] left
inner request: 200 [] left

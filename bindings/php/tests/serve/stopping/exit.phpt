--TEST--
exit ends its own request, wherever that request's scope is current
--FILE--
<?php
require __DIR__ . '/../server.inc';

$queue = [];
$waits = fn (Closure $arrange) => function () use ($arrange) {
    register_shutdown_function(fn () => print ' shutdown');
    $arrange();
    try {
        Fiber::suspend();
        echo ' resumed';
    } finally {
        echo ' finally';
    }
};
$cases = [
    'bound callback' => function () use (&$queue) {
        $queue[] = Scope::getCurrent()->bind(fn () => exit('exits'));
    },
    'inner scope' => function () use (&$queue) {
        $queue[] = (new Scope())->bind(fn () => exit('exits'));
    },
    'child fiber' => function () use (&$queue) {
        $queue[] = (new Fiber(fn () => exit('exits')))->start(...);
    },
    'generator' => function () use (&$queue) {
        $queue[] = (fn () => yield exit('exits'))()->current(...);
    },
    'bystander' => fn () => null,
];
$fibers = $clients = [];
foreach ($cases as $name => $arrange) {
    $fibers[] = begin($waits($arrange), $clients[$name] = new Client());
}
$loop = new Fiber(function () use (&$queue) {
    array_map(fn ($callback) => $callback(), $queue);
    echo "the loop goes on\n";
});
$loop->start();
finish(...$fibers);
array_walk($clients, fn ($client, $name) => $client->show($name));

register_shutdown_function(fn () => print "the server's shutdown function\n");
serve(fn () => Scope::getRootScope()->run(fn () => exit("the process exits\n")));
echo "never\n";
?>
--EXPECT--
the loop goes on
bound callback: 200 [] exits shutdown
inner scope: 200 [] exits shutdown
child fiber: 200 [] exits shutdown
generator: 200 [] exits shutdown
bystander: 200 []  resumed finally shutdown
the process exits
the server's shutdown function

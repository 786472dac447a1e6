--TEST--
Cancelling a request's scope reaches its handler and the scopes made inside it
--INI--
display_errors=0
log_errors=0
--FILE--
<?php
require __DIR__ . '/../server.inc';

function cancelled(string $name, Closure $handler, Client $client = new Client()): void
{
    $fiber = begin(function () use ($handler, &$scope) {
        $scope = Scope::getCurrent();
        register_shutdown_function(fn () => print ', shutdown');
        $handler();
    }, $client);
    Scope\cancel($scope, new Exception('deadline'));
    finish($fiber);
    $client->show($name);
}

$neighbour = begin(fn () => [(new Scope())->run(Fiber::suspend(...)), print 'fine'], $beside = new Client());
Scope\on_cancel(fn ($scope, $reason, $fibers) => print count($fibers) . ' ');

cancelled('uncaught', fn () => [http_response_code(201), Fiber::suspend()]);
cancelled('caught', function () {
    try {
        Fiber::suspend();
    } catch (Scope\Cancelled $cancelled) {
        Fiber::suspend();
        http_response_code(503);
        echo $cancelled->getPrevious()->getMessage();
    }
});
cancelled('in the exchange', fn () => report_error(fn () => [print 'sent ', flush()]), new Client('', true));
cancelled('inner scopes', function () {
    $inner = (new Scope())->run(fn () => new Scope());
    $child = $inner->run(fn () => new Fiber(fn () => report_error(Fiber::suspend(...))));
    $child->start();
    report_error(fn () => $inner->run(Fiber::suspend(...)));
    $child->resume();
    echo json_encode([Scope\is_cancelled($inner), Scope\is_cancelled(new Scope())]);
});
finish(begin(function () {
    Scope\cancel(Scope::getCurrent());
    (new Scope())->run(fn () => print 'runs on, ');
    report_error(Fiber::suspend(...));
}, $client = new Client()));
$client->show('itself');
finish($neighbour);
$beside->show('neighbour');
?>
--EXPECT--
1 uncaught: 500 [] , shutdown
1 caught: 503 [] deadline, shutdown
1 in the exchange: 200 [] sent Scope\Cancelled: The scope was cancelled
, shutdown
1 1 inner scopes: 500 [] Scope\Cancelled: The scope was cancelled
Scope\Cancelled: The scope was cancelled
[true,false], shutdown
1 itself: 500 [] runs on, Scope\Cancelled: The scope was cancelled
neighbour: 200 [] fine

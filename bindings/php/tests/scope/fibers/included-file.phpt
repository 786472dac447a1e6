--TEST--
Collecting a fiber that waits in an included file frees it, and spares what is alive
--FILE--
<?php
final class Service
{
    public static self $shared;
    public bool $is_open = true;
    public function __destruct()
    {
        $this->is_open = false;
    }
}
function wait_for_ever()
{
    $waiter = Fiber::getCurrent();
    Fiber::suspend();
}
Service::$shared = new Service();
$fibers = [];
foreach (['$service = Service::$shared; wait_for_ever();', '$waiter = Fiber::getCurrent(); eval("Fiber::suspend();");'] as $code) {
    $fiber = new Fiber(fn () => eval($code));
    $fiber->start();
    $fibers[] = WeakReference::create($fiber);
    $fiber = null;
    gc_collect_cycles();
}
echo json_encode([Service::$shared->is_open, $fibers[0]->get(), $fibers[1]->get()]);
?>
--EXPECT--
[true,null,null]

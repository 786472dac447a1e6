--TEST--
Scopes that use sessions and are dropped leave memory flat
--EXTENSIONS--
session
--INI--
zend.enable_gc=0
session.use_cookies=0
session.cache_limiter=
--FILE--
<?php

use SessionTests\MemoryHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

$handler = new class extends MemoryHandler {
    public function write(string $id, string $data): bool
    {
        return true;
    }
};
function growth(int $count, Closure $work): int
{
    for ($i = -100; $i < $count; $i++) {
        $i || $before = memory_get_usage();
        (new Scope())->run($work, $i);
    }
    return memory_get_usage() - $before;
}
$many = (int) getenv('SCOPE_TEST_COUNT') ?: 5000;
var_dump(growth(1000, fn($i) => open_session('id' . abs($i) % 10, ['n' => $i])) < 1000);
var_dump(growth($many, function ($i) use ($handler) {
    session_set_save_handler($handler);
    session_register_shutdown();
    open_session("id$i", ['n' => $i]);
}) < 1000);
session_set_save_handler($handler);
var_dump(growth($many, fn($i) => open_session("id$i", ['n' => $i])) < 1000);
var_dump(growth($many, fn($i) => $_SESSION = ["id$i"]) < 1000);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
bool(true)
bool(true)
bool(true)
bool(true)

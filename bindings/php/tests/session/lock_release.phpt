--TEST--
Every way of closing a session frees its lock, and only that
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;
use SessionTests\WrappingHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

$ways = [
    'write_close' => session_write_close(...),
    'commit' => session_commit(...),
    'abort' => session_abort(...),
    'destroy' => session_destroy(...),
    'regenerate_id' => session_regenerate_id(...),
    'regenerate_id, deleting' => fn() => session_regenerate_id(true),
    'read_and_close' => fn() => session_abort() && session_start(['read_and_close' => true]),
    'reset' => session_reset(...),
    'unset' => session_unset(...),
];
function can_open(string $id): bool
{
    try {
        return (bool) scope_with_session($id);
    } catch (RuntimeException) {
        return false;
    }
}
foreach ($ways as $name => $way) {
    $results = array_map(function ($handler) use ($way) {
        $scope = scope_with_session('id', [], $handler);
        $scope->run($way);
        $now = $scope->run(session_id(...)) ?: 'id';
        return (can_open('id') ? 'free' : 'held') . ($now !== 'id' && !can_open($now) ? ', new id held' : '');
    }, [null, new HookedFiles(), new WrappingHandler()]);
    echo "$name: ", implode(' / ', array_unique($results)), "\n";
}
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
write_close: free
commit: free
abort: free
destroy: free
regenerate_id: free, new id held
regenerate_id, deleting: free, new id held
read_and_close: free
reset: held
unset: held

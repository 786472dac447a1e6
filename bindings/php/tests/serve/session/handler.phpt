--TEST--
serve() closes the session where its handler may suspend, and keeps its settings apart
--EXTENSIONS--
session
--INI--
session.cache_limiter=
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../session/MemoryHandler.inc';

session_set_save_handler(new SessionTests\MemoryHandler('boot', Fiber::suspend(...)));
$start = fn (string $id, array $options = []) => function () use ($id, $options) {
    session_id($id);
    session_start($options);
    $_SESSION['id'] = $id;
};
together(
    remembered: $start('a', ['cookie_lifetime' => 60, 'name' => 'OWN', 'serialize_handler' => 'php_serialize']),
    plain: $start('b'),
);
together(later: $start('c'));
?>
--EXPECTF--
remembered: 200 [Set-Cookie: OWN=a; expires=%s; Max-Age=60; path=/] boot writes a: a:1:{s:2:"id";s:1:"a";}
plain: 200 [Set-Cookie: PHPSESSID=b; path=/] boot writes b: id|s:1:"b";
later: 200 [Set-Cookie: PHPSESSID=c; path=/] boot writes c: id|s:1:"c";

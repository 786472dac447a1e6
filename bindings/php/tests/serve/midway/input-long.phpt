--TEST--
A body that was not read ahead suspends its request only where output would, and a refused read loses nothing
--INI--
post_max_size=20000
--FILE--
<?php
require __DIR__ . '/midway.inc';

function input(): string
{
    try {
        return strlen(file_get_contents('php://input')) . ' bytes';
    } catch (Error $error) {
        return $error->getMessage();
    }
}

$places = [
    '__get()' => fn () => (new class {
        public function __get($name)
        {
            echo input();
        }
    })->body,
    'a sort' => fn () => array_udiff([1], [2], fn () => $_GET['once'] ??= print input()),
    'an autoloader' => function () {
        spl_autoload_register($loader = fn () => print input());
        class_exists('Absent');
        spl_autoload_unregister($loader);
    },
    'require_once' => fn () => require_once script('echo input();'),
    'require' => fn () => require script('echo input();'),
    'array_map()' => fn () => array_map(fn () => print input(), [1]),
];
$bodies = [
    'a long PUT' => [50_000, ['REQUEST_METHOD' => 'PUT', 'CONTENT_LENGTH' => '50000']],
    'a long PUT in chunks' => [50_000, ['REQUEST_METHOD' => 'PUT']],
    'a long POST' => [50_000, ['REQUEST_METHOD' => 'POST', 'CONTENT_LENGTH' => '50000']],
    'a GET' => [0, ['REQUEST_METHOD' => 'GET']],
];
ini_set('display_errors', '0');
foreach ($bodies as $name => [$size, $server]) {
    $results = [];
    foreach ($places as $place => $read) {
        $client = new Client($body = substr(implode(',', range(1, 20_000)), 0, $size), suspends: true);
        finish(begin(function () use ($client, $read, $body) {
            $client->calls = [];
            $read();
            echo in_array('read', $client->calls) ? ', suspended' : '';
            echo file_get_contents('php://input') === $body ? ', then whole' : ', then WRONG';
        }, $client, $server));
        $results[$client->body][] = $place;
    }
    foreach ($results as $result => $where) {
        echo "$name in ", implode(', ', $where), ":\n    $result\n";
    }
}

[$size, $server] = $bodies['a long PUT'];
serve($places['__get()'], $server, new Client(str_repeat('x', $size)))->show('outside fibers');
finish(begin($places['__get()'], $client = new StreamingClient(str_repeat('x', $size), suspends: true), $server));
$client->show('by choice');

finish(begin(function () {
    $input = fopen('php://input', 'r');
    $body = fread($input, 8192) . fread($input, 8192);
    report_error(fn () => array_udiff([1], [2], fn () => fread($input, 8192)));
    echo strlen($body . stream_get_contents($input)), ' bytes';
}, $client = new Client(str_repeat('x', $size), suspends: true), ['REQUEST_METHOD' => 'PUT']));
$client->show('one stream');
?>
--EXPECT--
a long PUT in __get(), a sort, an autoloader, require_once:
    Cannot suspend here to wait for a request body that was not read ahead, such as one longer than post_max_size, then whole
a long PUT in require, array_map():
    50000 bytes, suspended, then whole
a long PUT in chunks in __get(), a sort, an autoloader, require_once:
    Cannot suspend here to wait for a request body that was not read ahead, such as one longer than post_max_size, then whole
a long PUT in chunks in require, array_map():
    50000 bytes, suspended, then whole
a long POST in __get(), a sort, an autoloader, require_once:
    Cannot suspend here to wait for a request body that was not read ahead, such as one longer than post_max_size, then whole
a long POST in require, array_map():
    50000 bytes, suspended, then whole
a GET in __get(), a sort, an autoloader, require_once:
    0 bytes, then whole
a GET in require, array_map():
    0 bytes, suspended, then whole
outside fibers: 200 [] 50000 bytes
by choice: 200 [] 50000 bytes
one stream: 200 [] Error: Cannot suspend here to wait for a request body that was not read ahead, such as one longer than post_max_size
50000 bytes

--TEST--
curl, http:// and streams with and without TLS suspend, and no answer crosses
--EXTENSIONS--
posix
curl
openssl
simplexml
--FILE--
<?php
require __DIR__ . '/drivers.inc';

$server = Daemon::of('env', 'ASAN_OPTIONS=detect_leaks=0', getenv('TEST_PHP_EXECUTABLE'), '-n', __DIR__ . '/web-server.inc', '{socket}');
$folder = dirname($server->address);
['tcp' => $tcp, 'tls' => $tls] = json_decode(file_get_contents("$folder/ports"), true);

$socket = fn (string $name, string $address) => new Driver(
    $name,
    $server,
    fn (bool $persists) => stream_socket_client(
        $address,
        flags: STREAM_CLIENT_CONNECT | ($persists ? STREAM_CLIENT_PERSISTENT : 0),
        context: stream_context_create(['ssl' => ['cafile' => "$folder/certificate", 'peer_name' => 'localhost']]),
    ),
    function ($stream, string $word) {
        fwrite($stream, "GET /$word HTTP/1.1\r\n\r\n");
        $head = stream_get_line($stream, 1000, "\r\n\r\n");
        return $head ? fread($stream, (int) explode('Length: ', $head)[1]) : false;
    },
    fclose(...),
);
$prepare = function (CurlHandle $curl, string $word) use ($tcp) {
    curl_setopt_array($curl, [CURLOPT_URL => "http://127.0.0.1:$tcp/$word", CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '']);
    return $curl;
};
$drivers = [
    $socket('TCP', "tcp://127.0.0.1:$tcp"),
    $socket('TLS', "tls://127.0.0.1:$tls"),
    $curl = new Driver('curl', $server, fn () => curl_init(), fn (CurlHandle $curl, string $word) => curl_exec($prepare($curl, $word))),
];
array_map(try_driver(...), $drivers);

$fetch_all = function (string ...$words) use ($prepare) {
    $multi = curl_multi_init();
    $handles = array_map(fn ($word) => clone $prepare(curl_init(), $word), $words);
    array_map(fn ($handle) => curl_multi_add_handle($multi, $handle), $handles);
    while (curl_multi_exec($multi, $running) === CURLM_OK && $running) {
        curl_multi_select($multi);
    }
    return array_map(curl_multi_getcontent(...), $handles);
};
$request = $curl->stalled(fn () => $fetch_all('a', 'b'));
check('a multi handle suspends', [$request->isWaiting(), $request->finish()], [true, ['a', 'b']]);
$request = new Request(fn () => $fetch_all('never/'));
Scope\cancel($request->scope);
check('and is cancelled', $request->finish(), CANCELLED);

$request = $curl->stalled(fn () => file_get_contents("http://127.0.0.1:$tcp/page"));
check('http:// suspends', [$request->isWaiting(), $request->finish()], [true, 'page']);

check("a sibling may close curl's file", $curl->stalled(function () use ($prepare, $folder) {
    curl_setopt($handle = $prepare(curl_init(), 'saved'), CURLOPT_FILE, $file = fopen("$folder/file", 'w'));
    $child = new Child(fn () => @curl_exec($handle));
    return [fclose($file), is_resource($file), $child->join(), file_get_contents("$folder/file")];
})->finish(), [true, false, true, 'saved']);

check('a callback may wait, and the transfer still suspends after it', request(function () use ($prepare) {
    curl_setopt_array($handle = $prepare(curl_init(), 'never/'), [
        CURLOPT_TIMEOUT_MS => 30,
        CURLOPT_NOPROGRESS => false,
        CURLOPT_XFERINFOFUNCTION => function () use (&$waited) {
            $waited ??= suspends(fn () => usleep(1000))[0];
            return 0;
        },
    ]);
    return [suspends(fn () => curl_exec($handle)), $waited, curl_errno($handle)];
}), [[true, false], true, CURLE_OPERATION_TIMEDOUT]);

check("get_resources() leaves out a waiting call's own stream", $curl->stalled(function () use ($tcp) {
    $before = get_resources('stream');
    $child = new Child(fn () => file_get_contents("http://127.0.0.1:$tcp/page"));
    return [array_map(fclose(...), array_diff_key(get_resources('stream'), $before)), $child->join()];
})->finish(), [[], 'page']);

final class Telltale extends php_user_filter
{
    public static $seen;

    public function filter($in, $out, &$consumed, bool $closing): int
    {
        self::$seen = $this->stream;
        while ($bucket = stream_bucket_make_writeable($in)) {
            stream_bucket_append($out, $bucket);
        }
        return PSFS_PASS_ON;
    }
}
check('one that a filter gives away is closed in turn', request(function () {
    stream_filter_register('telltale', Telltale::class);
    $name = stream_socket_get_name($listener = stream_socket_server('tcp://127.0.0.1:0'), false);
    $reader = new Child(fn () => file_get_contents("php://filter/read=telltale/resource=http://$name/"));
    stream_get_line($peer = stream_socket_accept($listener), 1000, "\r\n\r\n");
    fwrite($peer, "HTTP/1.0 200 OK\r\n\r\nfirst");
    while (!Telltale::$seen) {
        usleep(500);
    }
    $closer = new Child(fn () => fclose(Telltale::$seen));
    fwrite($peer, ' last');
    fclose($peer);
    return [$reader->join(), $closer->join()];
}), ['first last', '~^TypeError: fclose~']);

// libxml reads the stream that an entity loader returns, with no guard.
$parse = fn ($stream) => [libxml_set_external_entity_loader(fn () => $stream), @simplexml_load_string('<!DOCTYPE a SYSTEM "a"><a/>', options: LIBXML_DTDLOAD)];
foreach ([$drivers[0], $drivers[1]] as $driver) {
    [$instance, $stream] = $driver->connected();
    request(fn () => fwrite($stream, "GET /secret HTTP/1.1\r\n\r\n"), $instance);
    check("$driver->name: code without a guard is refused", request(fn () => $parse($stream)), FOREIGN);
    [$instance, $stream] = $driver->connected();
    check("$driver->name: and does not take a waiting call's answer", $driver->stalled(function () use ($parse, $stream) {
        fwrite($stream, "GET /secret HTTP/1.1\r\n\r\n");
        $reader = new Child(fn () => fread($stream, 1000));
        return [outcome(fn () => $parse($stream)), $reader->join()];
    }, $instance)->finish(), [BUSY, '~^HTTP/1.1 200~']);
}

compare_with_cgi(__DIR__ . '/web-calls.inc', $folder, 'curl');
try_ending($server, "\$curl = curl_init('http://127.0.0.1:$tcp/'); curl_setopt_array(\$curl, [CURLOPT_PROXY => '', CURLOPT_RETURNTRANSFER => true]); return fn () => curl_exec(\$curl);", 'posix', 'curl');
report('web');
try_killing(...$drivers);
?>
--EXPECT--
TCP: 34 checks
TLS: 34 checks
curl: 33 checks
web: 17 checks
killed: 4 checks

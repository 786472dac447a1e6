--TEST--
Functions that are given a stream and block on it follow the ownership rule
--EXTENSIONS--
curl
--FILE--
<?php
require __DIR__ . '/waits.inc';

$users = array_filter([
    'exif_read_data' => fn ($stream) => @exif_read_data($stream),
    'mime_content_type' => fn ($stream) => @mime_content_type($stream),
    'bzopen' => fn ($stream) => @bzopen($stream, 'r'),
    'curl_setopt' => fn ($stream) => curl_setopt(curl_init(), CURLOPT_INFILE, $stream),
    'curl_setopt_array' => fn ($stream) => curl_setopt_array(curl_init(), [CURLOPT_INFILE => $stream]),
    'stream_set_chunk_size' => fn ($stream) => stream_set_chunk_size($stream, 1 << 20),
], function_exists(...), ARRAY_FILTER_USE_KEY);
$instance = new Scope\Instance();
[$near, $far] = request(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), $instance);
$filter = request(fn () => stream_filter_append($near, 'string.rot13'), $instance);
$users['stream_filter_remove'] = fn () => stream_filter_remove($filter);
foreach ($users as $name => $use) {
    check("$name in another instance", request(fn () => $use($near)), FOREIGN);
    check("$name beside a waiting call", request(function () use ($use, $near, $far) {
        $reader = new Child(fn () => fread($near, 1));
        ($unowned = new Fiber(outcome(...)))->start(fn () => $use($near));
        fwrite($far, 'a');
        return [$unowned->getReturn(), $reader->join()];
    }, $instance), [BUSY, 'n']);
}
var_dump(Loop::$checks >= 8);
?>
--EXPECT--
bool(true)

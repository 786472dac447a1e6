--TEST--
Another fiber may assign to the variable that a waiting getimagesize() fills
--FILE--
<?php
require __DIR__ . '/waits.inc';

echo json_encode(request(function () {
    $server = stream_socket_server('tcp://127.0.0.1:0');
    $reader = new Child(function () use ($server, &$info) {
        return @getimagesize('http://' . stream_socket_get_name($server, false), $info);
    });
    $peer = stream_socket_accept($server);
    fgets($peer);
    $info = 1;
    fwrite($peer, "HTTP/1.0 200 OK\r\n\r\n\xff\xd8\xff\xe0\0\4ab\xff\xd9");
    stream_socket_shutdown($peer, STREAM_SHUT_WR);
    $reader->join();
    return $info;
}));
?>
--EXPECT--
{"APP0":"ab"}

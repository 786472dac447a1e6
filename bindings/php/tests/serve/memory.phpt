--TEST--
Requests leave nothing behind, even with the collector off
--EXTENSIONS--
session
mbstring
libxml
simplexml
--INI--
zend.enable_gc=0
session.gc_probability=0
--FILE--
<?php
require __DIR__ . '/server.inc';
require __DIR__ . '/../child.inc';

session_save_path(temporary_folder());
$handler = function () {
    session_start();
    ini_set('user_agent', uniqid());
    set_error_handler(fn () => false);
    register_shutdown_function(fn () => null);
    header_register_callback(fn () => null);
    output_add_rewrite_var('a', uniqid());
    libxml_use_internal_errors(true);
    libxml_set_external_entity_loader(fn () => null);
    stream_context_set_default(['a' => ['b' => uniqid()]]);
    mb_detect_order('UTF-8');
    [strtok(uniqid(), 'x'), date_create('?'), simplexml_load_string('<'), opendir(__DIR__), fopen('no://', 'r')];
    Fiber::suspend();
    exit(file_get_contents($_FILES['file']['tmp_name']));
};
$round = function () use ($handler) {
    $body = upload('content');
    $request = fn ($id) => begin($handler, new Client($body, true), ['HTTP_COOKIE' => "PHPSESSID=$id"] + post($body, UPLOAD_TYPE));
    for ($i = 0; $i < 100; $i++) {
        finish($request('a'), $request('a'), $request('b'));
    }
    return [memory_get_usage(), count(get_resources()), count(scandir('/dev/fd'))];
};
[$first, $second] = [$round(), $round()];
[$before, $after] = [$round(), $round()];
var_dump($after[0] - $before[0] < 1000, $after[1] - $before[1], $after[2] - $before[2]);
?>
--EXPECT--
bool(true)
int(0)
int(0)

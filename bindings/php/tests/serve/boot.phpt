--TEST--
A request starts from what was set at boot, and leaves that as it was
--EXTENSIONS--
libxml
mbstring
simplexml
--INI--
html_errors=0
--FILE--
<?php
require __DIR__ . '/server.inc';

ini_set('precision', '5');
error_reporting(E_WARNING);
set_error_handler(fn ($type, $text) => print str_contains($text, '$undefined') ? 'boot handler ' : '');
set_exception_handler(fn () => print ' boot exception handler');
stream_context_set_default(['http' => ['timeout' => 1]]);
libxml_use_internal_errors(true);
simplexml_load_string('<boot>');
mb_internal_encoding('SJIS');
strtok('one two three', ' ');
json_decode('{');

$show = fn () => print $undefined . json_encode([
    json_last_error(),
    ini_get('precision'),
    error_reporting(),
    stream_context_get_options(stream_context_get_default()),
    libxml_use_internal_errors(),
    count(libxml_get_errors()),
    mb_internal_encoding(),
    strtok(' '),
]);
together(
    changes: function () {
        ini_set('precision', '9');
        error_reporting(0);
        set_error_handler(null);
        set_exception_handler(null);
        stream_context_set_default(['http' => ['timeout' => 2]]);
        simplexml_load_string('<request>');
        mb_internal_encoding('UTF-8');
        Fiber::suspend();
        ini_restore('precision');
        echo ini_get('precision');
    },
    reads: function () use ($show) {
        $show();
        throw new Exception();
    },
);
serve($show)->show('later');
json_decode('{');
$show();
?>
--EXPECT--
changes: 200 [] 5
reads: 200 [] boot handler [0,"5",2,{"http":{"timeout":1}},true,0,"SJIS",false] boot exception handler
later: 200 [] boot handler [0,"5",2,{"http":{"timeout":1}},true,0,"SJIS",false]
boot handler [4,"5",2,{"http":{"timeout":1}},true,1,"SJIS","two"]

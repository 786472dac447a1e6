--TEST--
The locale that libtidy sets ends with the request
--EXTENSIONS--
tidy
--ENV--
LC_ALL=C.UTF-8
--FILE--
<?php
require __DIR__ . '/../server.inc';

$uses = [
    fn () => new class extends tidy {
    },
    fn () => tidy_parse_string('a'),
    fn () => tidy_repair_string('a'),
    fn () => tidy::repairFile(__FILE__),
    fn () => ob_start('ob_tidyhandler'),
    fn () => ini_set('tidy.clean_output', '1'),
];
foreach ($uses as $use) {
    setlocale(LC_ALL, 'C');
    serve($use);
    echo serve(fn () => print setlocale(LC_ALL, '0'))->body, ' ';
}
?>
--EXPECT--
C C C C C C

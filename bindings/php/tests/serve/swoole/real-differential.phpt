--TEST--
The differential suite agrees through Swoole's HTTP server, but for requests that Swoole does not pass on
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_without_swoole();
getenv('TEST_PHP_CGI_EXECUTABLE') || exit('skip needs php-cgi');
?>
--FILE--
<?php

require __DIR__ . '/../../child.inc';

// Swoole waits for the rest of a truncated body, and answers a malformed multipart one with 400.
foreach (['endings', 'input', 'request-state', 'response'] as $suite) {
    $test = file_get_contents(__DIR__ . "/../differential/$suite.phpt");
    preg_match('/^--FILE--\n<\?php(.*?)^\?>\n--EXPECT/ms', $test, $code);
    preg_match('/^--EXTENSIONS--\n(.*?)\n--/ms', $test, $extensions);
    $settings = array_merge([], ...array_map('loading', array_filter(explode("\n", $extensions[1] ?? ''))));
    $script = str_replace("require __DIR__ . '", "require '" . __DIR__ . '/../differential', $code[1]);
    file_put_contents($file = temporary_folder() . '/suite.php', "<?php $script");
    $output = php($settings, [$file], ['THROUGH_SWOOLE' => '1']);
    echo $suite, ': ', preg_replace('/^  .*\n/m', '', $output);
}
?>
--EXPECTF--
endings: %d of %d agree
%d of %d agree
input: truncated form differs at line 0
upload with bare line feeds differs at line 0
no boundary differs at line 0
%d of %d agree
request-state: %d of %d agree
response: %d of %d agree
%d of %d agree
%d of %d agree

--TEST--
PHP_SAPI and php_sapi_name() are "scope" in a request, however they are read, and unchanged outside
--FILE--
<?php
namespace App {
    function unqualified()
    {
        return PHP_SAPI . php_sapi_name();
    }
}
namespace {
    use const PHP_SAPI as ALIAS;

    require __DIR__ . '/../server.inc';

    function by_default($name = PHP_SAPI)
    {
        return $name;
    }
    function by_match()
    {
        return match (PHP_SAPI) {
            'cli' => 'cli', 'scope' => 'scope'
        };
    }
    function names(): string
    {
        $all = [];
        for ($i = 0; $i < 100; $i++) {
            $all = [
                PHP_SAPI, \PHP_SAPI, ALIAS, php_sapi_name(), constant('PHP_SAPI'), eval('return PHP_SAPI;'),
                get_defined_constants()['PHP_SAPI'], by_default(), by_match(), substr(App\unqualified(), 0, strlen(PHP_SAPI)),
                PHP_SAPI === 'cli' ? 'cli' : 'scope', in_array(\PHP_SAPI, ['cli', 'phpdbg'], true) ? 'cli' : 'scope',
            ];
        }
        return implode(',', array_unique($all));
    }

    echo names(), "\n";
    $client = new Client();
    $client->before = function ($method) {
        echo "$method: ", PHP_SAPI, "\n";
    };
    $fiber = begin(function () {
        echo names();
        Fiber::suspend();
        echo ' ', (new Scope())->run(names(...));
    }, $client);
    echo names(), "\n";
    finish($fiber);
    echo $client->body, "\n", names(), "\n";
}
?>
--EXPECT--
cli
cli
start: cli
write: cli
scope scope
cli

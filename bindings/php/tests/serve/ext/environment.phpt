--TEST--
putenv() and $_ENV are a request's own, start from boot, and reach the programs that it starts
--INI--
variables_order=EGPCS
--ENV--
FROM_OUTSIDE=outside
--FILE--
<?php
require __DIR__ . '/../server.inc';

putenv('BOOT=boot');
$_ENV['BOOT'] = 'boot';

function report(): void
{
    $names = ['BOOT', 'SHOP', 'FROM_OUTSIDE'];
    $command = 'echo "$BOOT,$SHOP,$FROM_OUTSIDE"';
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes);
    $views = [
        implode(',', array_map(getenv(...), $names)),
        implode(',', array_map(fn ($name) => getenv($name, true), $names)),
        implode(',', array_map(fn ($name) => getenv()[$name] ?? '', $names)),
        exec($command), trim(shell_exec($command)), trim(fgets(popen($command, 'r'))), trim(fgets($pipes[1])),
    ];
    echo implode(' ', array_unique($views)), ' ', json_encode(array_map(fn ($name) => $_ENV[$name] ?? null, $names));
}

together(
    first: function () {
        putenv('SHOP=one');
        putenv("SHOP=first's");
        putenv('BOOT');
        $_ENV['SHOP'] = 'first';
        Fiber::suspend();
        report();
    },
    second: function () {
        $variables = &$_ENV;
        putenv('FROM_OUTSIDE=second');
        Fiber::suspend();
        $variables['BOOT'] = 'second';
        Fiber::suspend();
        (new Scope())->run(report(...));
    },
    unset: function () {
        unset($GLOBALS['_ENV']);
        Fiber::suspend();
        report();
    },
    plain: report(...),
);
report();
echo "\n";

$waiting = begin(function () {
    putenv('SHOP=waiting');
    Fiber::suspend();
    report();
}, $client = new Client());
putenv('BOOT=later');
finish($waiting);
$client->show('waiting');
serve(report(...))->show('later');

serve(function () {
    putenv('TMPDIR=/own');
    echo sys_get_temp_dir();
})->show();
var_dump(sys_get_temp_dir() !== '/own');
serve(function () {
    try {
        putenv('=value');
    } catch (ValueError $e) {
        echo $e->getMessage();
    }
})->show();
?>
--EXPECT--
first: 200 [] ,first's,outside ["boot","first","outside"]
second: 200 [] boot,,second ["second",null,"outside"]
unset: 200 [] boot,,outside [null,null,null]
plain: 200 [] boot,,outside ["boot",null,"outside"]
boot,,outside ["boot",null,"outside"]
waiting: 200 [] boot,waiting,outside ["boot",null,"outside"]
later: 200 [] later,,outside ["boot",null,"outside"]
response: 200 [] /own
bool(true)
response: 200 [] putenv(): Argument #1 ($assignment) must have a valid syntax

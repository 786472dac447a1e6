--TEST--
chdir() moves one request, with its relative paths and the programs that it starts
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

$base = realpath(temporary_folder());
foreach (['home', 'a', 'b', 'later'] as $name) {
    mkdir("$base/$name");
    file_put_contents("$base/$name/page.php", "<?php return '$name';");
    touch("$base/$name/page.php", time() - 100);
}
chdir("$base/home");

function report(): void
{
    $process = proc_open('exec pwd -P 2>&-', [1 => ['pipe', 'w']], $pipes);
    $places = [getcwd(), dirname(realpath('page.php')), require './page.php', exec('pwd -P')];
    // With threads, PHP's own proc_open() ignores chdir().
    PHP_SAPI === 'scope' && $places[] = trim(fgets($pipes[1]));
    echo implode(',', array_unique(array_map(basename(...), $places))), ' ';
}

$visit = fn ($folder) => function () use ($folder) {
    report();
    @chdir($folder);
    report();
    Fiber::suspend();
    report();
};
together(a: $visit('../a'), b: $visit("$base/b"), missing: $visit('missing'));
report();

$waiting = begin($visit('../a'), $client = new Client());
chdir('../later');
finish($waiting);
report();
$client->show('waiting');
serve(report(...))->show('later');
chdir('/');

serve(function () {
    try {
        function_exists('chroot') && var_export(chroot('/nowhere'));
    } catch (Error) {
    }
})->show('chroot');
?>
--EXPECT--
a: 200 [] home a a
b: 200 [] home b b
missing: 200 [] home home home
home later waiting: 200 [] home a a
later: 200 [] later
chroot: 200 []

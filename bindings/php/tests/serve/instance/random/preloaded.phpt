--TEST--
So do random programs whose classes are partly preloaded, or come from opcache's file cache
--FILE--
<?php
require __DIR__ . '/program.inc';

write_programs($folder = temporary_folder());
// The first classes of each library need none of the later ones. Some need a conditional one, and stay unlinked.
file_put_contents("$folder/preload.php", '<?php
    foreach (glob(__DIR__ . "/*-{Kind,Counted,Mixin,C[0-5]}.php", GLOB_BRACE) as $file) {
        opcache_compile_file($file);
    }');
file_put_contents("$folder/main.php", '<?php require $argv[1]; run_programs(__DIR__);');
mkdir("$folder/cache");

$jit = explode('-', getenv('SCOPE_TEST_MODE'))[0];
$opcache = [...loading('opcache'), ...with_scope(), 'opcache.enable_cli=1'];
$run = fn (string ...$settings) => php([...$opcache, ...$settings], ["$folder/main.php", __DIR__ . '/program.inc']);
$output = $run(
    "opcache.preload=$folder/preload.php",
    'opcache.preload_user=' . get_current_user(),
    ...in_array($jit, ['tracing', 'function']) ? ["opcache.jit=$jit", 'opcache.jit_buffer_size=32M'] : [],
);
echo preg_replace("/\nWarning: Can't preload unlinked class .*\n/", '', $output);
if ($jit === 'plain') {
    echo str_replace("checked\n", '', $run("opcache.file_cache=$folder/cache"));
    echo str_replace("checked\n", '', $run("opcache.file_cache=$folder/cache", 'opcache.file_cache_only=1'));
}
?>
--EXPECT--
checked

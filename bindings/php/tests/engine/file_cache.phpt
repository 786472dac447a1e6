--TEST--
The file cache keeps scripts compiled with and without the extension apart
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';

$folder = temporary_folder();
copy(__DIR__ . '/workload.inc', $library = "$folder/workload.php");
mkdir("$folder/cache");
$cache = [
    ...loading('opcache'), 'opcache.enable_cli=1', "opcache.file_cache=$folder/cache",
    'opcache.file_update_protection=0', 'opcache.validate_timestamps=0',
];
$without = fn (array $cache) => php($cache, ['-r', "require '$library';" . '
    echo implode(iterator_to_array(workload_outer(strlen(...), "", workload_inner(strlen(...), "")), false)), "\n";']);
$with = fn (array $cache) => php([...$cache, ...with_scope()], ['-r', "require '$library';" . '
    echo workload(), " checks\n";']);

echo $without($cache), $with($cache);
// From here on, only the cache has the code.
file_put_contents($library, '');
foreach ([$cache, [...$cache, 'opcache.file_cache_only=1']] as $settings) {
    echo $without($settings), $with($settings);
}
?>
--EXPECT--
123
17 checks
123
17 checks
123
17 checks

--TEST--
Scopes work beside Xdebug, and Xdebug sees into them
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
loading('xdebug') || exit('skip Xdebug is not installed for this PHP');
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';

$folder = temporary_folder();
$workload = "require '" . __DIR__ . "/run_workload.inc';";
$scripts = [
    'develop' => $workload . '
        function stack() { return array_column(xdebug_get_function_stack(), "function"); }
        echo implode(" ", (new Scope())->run("stack")), "\n";',
    'coverage' => 'xdebug_start_code_coverage(XDEBUG_CC_UNUSED | XDEBUG_CC_DEAD_CODE | XDEBUG_CC_BRANCH_CHECK);'
        . $workload . '
        $file = (new ReflectionFunction("workload"))->getFileName();
        $line = key(preg_grep("/yield from/", file($file))) + 1;
        echo "yield from covered: ", xdebug_get_code_coverage()[$file]["lines"][$line], "\n";',
    'trace' => "\$trace = xdebug_start_trace('$folder/trace');" . $workload . '
        xdebug_stop_trace();
        echo "traced: ", preg_match("/Scope->run.*workload_inner/s", implode(gzfile($trace))), "\n";',
];
foreach ($scripts as $mode => $script) {
    file_put_contents("$folder/script.php", "<?php $script");
    $settings = [...loading('xdebug'), ...with_scope(), 'xdebug.collect_return=1', 'xdebug.collect_assignments=1'];
    echo "$mode: ", php($settings, ["$folder/script.php"], ['XDEBUG_MODE' => $mode]);
}
?>
--EXPECT--
develop: 17 checks
{main} run stack
coverage: 17 checks
yield from covered: 1
trace: 17 checks
traced: 1

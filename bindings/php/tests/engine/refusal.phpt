--TEST--
PHP does not start when an engine structure is not the expected one, and names it
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
?>
--EXTENSIONS--
filter
intl
--FILE--
<?php
require __DIR__ . '/../child.inc';

$settings = [...loading('intl'), ...loading('filter'), 'extension=' . test_extension('other_engine'), ...with_scope()];
$structures = [
    'none', 'zend_fiber', 'zend_generator', 'zend_closure', 'zend_date_globals', 'zend_filter_globals',
    'intl.default_locale',
];
foreach ($structures as $structure) {
    $output = php($settings, ['-r', 'echo "script ran";'], ['OTHER_ENGINE' => $structure] + UNCHECKED_MEMORY);
    preg_match_all('/scope: .*? is not|Unable to start scope module|script ran|exit status/', $output, $found);
    echo implode('; ', array_unique($found[0])), "\n";
}
?>
--EXPECT--
script ran
scope: zend_fiber is not; Unable to start scope module; exit status
scope: zend_generator is not; Unable to start scope module; exit status
scope: zend_closure is not; Unable to start scope module; exit status
scope: zend_date_globals is not; Unable to start scope module; exit status
scope: zend_filter_globals is not; Unable to start scope module; exit status
scope: the intl.default_locale ini entry is not; Unable to start scope module; exit status

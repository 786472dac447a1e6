--TEST--
Requests that overlap in Phar::webPhar() each have their page, its directory and their mungServer()
--EXTENSIONS--
phar
--INI--
phar.readonly=0
--ENV--
USE_ZEND_ALLOC=1
ASAN_OPTIONS=detect_leaks=0
--FILE--
<?php
require __DIR__ . '/../../child.inc';
require __DIR__ . '/../server.inc';

$phar = new Phar($path = temporary_folder() . '/site.phar');
foreach (['shop', 'admin'] as $folder) {
    $phar["$folder/index.php"] = '<?php Fiber::suspend(); echo $_SERVER["REQUEST_URI"], " ", include "./part.php";';
    $phar["$folder/part.php"] = "<?php return '$folder';";
}
$phar->setStub('<?php if ($_GET) Phar::mungServer(["REQUEST_URI"]); Phar::webPhar(); __HALT_COMPILER();');

$fibers = $clients = [];
foreach ([['shop', 'mung=1'], ['admin', ''], ['shop', '']] as [$folder, $query]) {
    $fibers[] = begin(fn () => @require $path, $clients[] = new Client(), [
        'SCRIPT_NAME' => '/site.phar',
        'PATH_INFO' => "/$folder/index.php",
        'REQUEST_URI' => "/site.phar/$folder/index.php",
        'QUERY_STRING' => $query,
    ]);
}
finish(...$fibers);
foreach ($clients as $client) {
    $client->show();
}
?>
--EXPECT--
response: 200 [] /shop/index.php shop
response: 200 [] /site.phar/admin/index.php admin
response: 200 [] /site.phar/shop/index.php shop

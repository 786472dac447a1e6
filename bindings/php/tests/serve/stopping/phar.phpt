--TEST--
Phar::webPhar() ends only its request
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
$phar['index.php'] = '<?php echo "page";';
$phar['note.txt'] = 'note';
$phar->setStub('<?php Phar::webPhar(); echo "went on"; __HALT_COMPILER();');
foreach (['index.php', 'note.txt', 'missing', 'index.php'] as $file) {
    $client = serve(fn () => @require $path, ['SCRIPT_NAME' => '/site.phar', 'PATH_INFO' => "/$file", 'REQUEST_URI' => "/site.phar/$file"]);
    echo $client->status, ' ', substr(trim(strip_tags($client->body)), 0, 14), "\n";
}
var_dump(Scope\is_retiring());
?>
--EXPECT--
200 page
200 note
404 File Not Found
200 page
bool(false)

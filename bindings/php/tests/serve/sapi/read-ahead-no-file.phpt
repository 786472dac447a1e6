--TEST--
A body that is read ahead waits in upload_tmp_dir, and its request fails if no file can be made
--FILE--
<?php

require __DIR__ . '/../../child.inc';

$folder = temporary_folder();
$server = var_export(__DIR__ . '/../server.inc', true);
file_put_contents("$folder/server.php", "<?php require $server;" . <<<'PHP'
    foreach ([50000, 100, 50000] as $size) {
        $client = new Client(str_repeat('x', $size));
        $handler = fn () => print strlen(file_get_contents('php://input'));
        try {
            serve($handler, ['REQUEST_METHOD' => 'PUT'], $client)->show("$size bytes");
        } catch (Error $error) {
            echo 'Error: ', $error->getMessage(), "\n";
        }
    }
    PHP);
foreach (['', $folder] as $uploads) {
    echo php([...with_scope(), "sys_temp_dir=$folder/missing", "upload_tmp_dir=$uploads"], ["$folder/server.php"]);
}
echo implode(' ', scandir($folder)), "\n";
?>
--EXPECT--
Error: Cannot write the request body to a temporary file
100 bytes: 200 [] 100
Error: Cannot write the request body to a temporary file
50000 bytes: 200 [] 50000
100 bytes: 200 [] 100
50000 bytes: 200 [] 50000
. .. server.php

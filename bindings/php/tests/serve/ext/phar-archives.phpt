--TEST--
Phar forgets an archive that requests are done with, and keeps the program's
--EXTENSIONS--
phar
--INI--
phar.readonly=0
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

foreach (['tar', 'zip'] as $kind) {
    foreach (['ada', 'bob'] as $user) {
        (new PharData(FOLDER . "/$user.$kind"))->addFromString("$user.txt", "text of $user");
    }
}
$library = new Phar(FOLDER . '/library.phar', 0, 'library');
$library['code.php'] = '<?php return "code";';
$library = null;

function with_upload(string $source, string $name, Closure $use): Closure
{
    return function () use ($source, $name, $use) {
        copy(FOLDER . "/$source", $path = FOLDER . "/$name");
        try {
            return $use($path);
        } finally {
            unlink($path);
        }
    };
}
$list = fn ($path) => implode(array_map('basename', iterator_to_array(new PharData($path))));
$scan = fn ($path) => implode(scandir("phar://$path"));
foreach (['tar', 'zip'] as $kind) {
    foreach (['ada', 'bob'] as $user) {
        race("$kind as an object", with_upload("$user.$kind", "upload.$kind", $list));
        race("$kind as a stream", with_upload("$user.$kind", "upload.$kind", $scan));
    }
}

$hold = fn (Closure $open, Closure $read) => function ($path) use ($open, $read) {
    $held = $open($path);
    Fiber::suspend();
    Fiber::suspend();
    return $read($held);
};
$holders = [
    'an archive' => $hold(fn ($path) => new PharData($path), fn ($held) => $held['ada.txt']->getContent()),
    'an entry' => $hold(fn ($path) => new PharFileInfo("phar://$path/ada.txt"), fn ($held) => $held->getContent()),
    'a stream' => $hold(fn ($path) => fopen("phar://$path/ada.txt", 'r'), stream_get_contents(...)),
];
foreach ($holders as $name => $use) {
    race("$name in use", with_upload('ada.tar', 'held.tar', $use), fn () => 'other');
}

for ($i = 0; $i < 200; $i++) {
    $before = $i === 100 ? memory_get_usage() : $before ?? 0;
    serve(with_upload('ada.tar', "upload$i.tar", $list));
}
echo memory_get_usage() - $before < 40000 ? "bounded\n" : "grows\n";
race('by alias', fn () => require 'phar://library/code.php');
?>
--EXPECT--
tar as an object: ada.txt
tar as a stream: ada.txt
tar as an object: bob.txt
tar as a stream: bob.txt
zip as an object: ada.txt
zip as a stream: ada.txt
zip as an object: bob.txt
zip as a stream: bob.txt
an archive in use: text of ada | other
an entry in use: text of ada | other
a stream in use: text of ada | other
bounded
by alias: code

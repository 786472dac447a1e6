--TEST--
The objects that SimpleXML and the tokenizer make are destructed in their maker
--EXTENSIONS--
simplexml
tokenizer
--FILE--
<?php
require __DIR__ . '/midway.inc';

trait Tells
{
    public function __destruct()
    {
        $GLOBALS['seen'][spl_object_id($this)] = $_GET['user'] ?? 'nobody';
    }
}
class Element extends SimpleXMLElement
{
    use Tells;
}
class Walker extends SimpleXMLIterator
{
    use Tells;
}
class Token extends PhpToken
{
    use Tells;
}

$load = fn ($class = Element::class) => simplexml_load_string('<a c="d"><b><c/></b><b/></a>', $class);
$kinds = [
    'loaded' => $load,
    'property' => fn () => $load()->b,
    'offset' => fn () => $load()['c'],
    'method' => fn () => $load(Walker::class)->children(),
    'xpath' => fn () => $load()->xpath('b')[1],
    'cast' => fn () => ((array) $load())['b'][0],
    'clone' => fn () => clone $load(),
    'foreach' => fn () => iterator_to_array($load(), false)[0],
    'token' => fn () => Token::tokenize('text')[0],
];
foreach ($kinds as $kind => $make) {
    $maker = begin(function () use ($make) {
        $GLOBALS['shared'] = $make();
        Fiber::suspend();
    }, new Client(), ['QUERY_STRING' => 'user=maker']);
    $id = spl_object_id($shared);
    $seen = [];
    serve(fn () => $GLOBALS['shared'] = null, ['QUERY_STRING' => 'user=dropper']);
    echo "$kind: $seen[$id]\n";
    finish($maker);
}
?>
--EXPECT--
loaded: maker
property: maker
offset: maker
method: maker
xpath: maker
cast: maker
clone: maker
foreach: maker
token: maker

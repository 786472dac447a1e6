<?php

// Each place makes C code call PHP code that pauses, and returns what came of it for user $u.

require_once __DIR__ . '/midway.inc';

// Suspends if it may. The scanners refuse, and so does PHP 8.2 in a destructor.
function pause(mixed $result = null): mixed
{
    try {
        Fiber::getCurrent() && Fiber::suspend();
    } catch (FiberError) {
    }
    return $result;
}

function warnings(Closure $body): array
{
    $messages = [];
    set_error_handler(function ($type, $message, $file, $line) use (&$messages) {
        $messages[] = pause("$message@$line");
    });
    try {
        return [$body(), $messages];
    } finally {
        restore_error_handler();
    }
}

final class Word implements JsonSerializable
{
    public function __construct(public string $text)
    {
    }

    public function __toString()
    {
        return pause($this->text);
    }

    public function jsonSerialize(): mixed
    {
        return pause([$this->text]);
    }

    public function __debugInfo()
    {
        return pause(['text' => $this->text]);
    }
}
final class Sleeper
{
    public function __construct(public $inner)
    {
    }

    public function __sleep()
    {
        return pause(['inner']);
    }

    public function __wakeup()
    {
        pause(unserialize(serialize([1])));
    }
}
final class Packed
{
    public function __construct(public $inner)
    {
    }

    public function __serialize()
    {
        return pause([$this->inner]);
    }

    public function __unserialize($data)
    {
        $this->inner = pause($data[0]);
    }
}
@eval('final class Custom implements Serializable {
    public function __construct(public $inner) {}
    public function serialize() { return serialize(pause($this->inner)); }
    public function unserialize($data) { $this->inner = unserialize(pause($data)); }
}');
final class Magic
{
    public function __get($name)
    {
        return $name === 'outer' ? pause($this->inner) . $this->last : pause($name);
    }

    public function __set($name, $value)
    {
        $_GET[$name] = pause($value);
    }

    public function __isset($name)
    {
        return pause(true);
    }

    public function __unset($name)
    {
        $_GET[$name] = pause('unset');
    }

    public function __call($name, $arguments)
    {
        return pause($name);
    }

    public static function __callStatic($name, $arguments)
    {
        return pause($name);
    }
}
final class Mortal
{
    public $self;
    public function __construct(public string $user)
    {
    }

    public function __destruct()
    {
        pause();
        in_array($_SERVER['USER_NAME'] ?? null, [null, $this->user], true) || $GLOBALS['faults'][] = 'a destructor strayed';
    }
}
final class Failure extends Exception
{
    public function __toString(): string
    {
        return pause(parent::__toString());
    }
}
final class Dice implements Random\Engine
{
    public function __construct(private string $bytes)
    {
    }

    public function generate(): string
    {
        return pause($this->bytes);
    }
}
final class Heap extends SplMinHeap
{
    public function compare($a, $b): int
    {
        return pause(strcmp($a, $b));
    }
}
// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Source
{
    public $context;
    private string $text;
    public function stream_open($path)
    {
        return pause((bool) $this->text = rawurldecode(substr($path, 9)));
    }

    public function stream_read($size)
    {
        [$piece, $this->text] = [substr($this->text, 0, 9), substr($this->text, 9)];
        return pause($piece);
    }

    public function stream_write($bytes)
    {
        $_GET['written'] = ($_GET['written'] ?? '') . pause($bytes);
        return strlen($bytes);
    }

    public function stream_eof()
    {
        return $this->text === '';
    }

    public function stream_flush()
    {
        return pause(true);
    }

    public function stream_close()
    {
        pause();
    }

    public function stream_stat()
    {
        return [];
    }

    public function stream_set_option()
    {
        return false;
    }

    public function url_stat($path)
    {
        return pause(['size' => crc32($path) >> 8, 'mode' => 0100644]);
    }
}
stream_wrapper_register('source', 'Source');
function source(string $text): string
{
    return 'source://' . rawurlencode($text);
}
final class Shout extends php_user_filter
{
    public function filter($in, $out, &$consumed, $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $bucket->data = strtoupper(pause($bucket->data));
            stream_bucket_append($out, $bucket);
        }
        return PSFS_PASS_ON;
    }
}
stream_filter_register('shout', 'Shout');
spl_autoload_register(function ($name) {
    pause();
    if (preg_match('/^(Parent|Child|Limit)_(\w+)$/', $name, $parts)) {
        $body = ['Parent' => '{}', 'Child' => "extends Parent_$parts[2] { const A = self::B; const B = Limit_$parts[2]::C; }", 'Limit' => '{ const C = 3; }'];
        eval("class $name {$body[$parts[1]]}");
    }
});

function words(string $u): array
{
    return array_map(fn ($text) => new Word($text . $u), ['z', 'ä', 'B', 'a10', 'a9']);
}
function printed(Closure $body): string
{
    ob_start();
    $body();
    return preg_replace('/#\d+|refcount\(\d+\)/', '', ob_get_clean());
}
function order(string $u): Closure
{
    return fn ($a, $b) => pause(strcmp($a, $b) * (ord($u) % 2 ? 1 : -1));
}
function dom(string $xml): DOMDocument
{
    $document = new DOMDocument();
    $document->loadXML($xml);
    return $document;
}
function soap(string $u, array $arguments, array $options = []): array
{
    $client = new class (null, $options + ['location' => 'unused', 'uri' => "urn:$u", 'trace' => true, 'soap_version' => 1 + ord($u) % 2]) extends SoapClient {
        #[ReturnTypeWillChange]
        public function __doRequest($request, $location, $action, $version, $oneWay = false, $parser = null)
        {
            return pause($request);
        }
    };
    return [$client->__soapCall('m', $arguments), $client->__getLastRequest()];
}
function sqlite(object $database, string $u): void
{
    $database->exec("CREATE TABLE t (a); INSERT INTO t VALUES ('b$u'), ('a$u'), ('c')");
}

$magic = new Magic();
$shared = ['list' => [(object) ['word' => new Word('shared')], ...words('')]];

// By the extension that they need.
return [
    'standard' => [
        'usort' => function ($u) {
            $list = str_split("bca$u");
            usort($list, order($u));
            return $list;
        },
        'uksort' => function ($u) {
            $list = array_flip(str_split("bca$u"));
            uksort($list, order($u));
            return $list;
        },
        'array_udiff' => fn ($u) => array_udiff(str_split("bca$u"), ['a', $u], order($u)),
        'array_uintersect_uassoc' => fn ($u) => array_uintersect_uassoc([$u => 'a', 'k' => 'b'], [$u => 'a'], order($u), order($u)),
        'sort' => function ($u) {
            $list = words($u);
            rsort($list, SORT_NATURAL);
            return $list;
        },
        'array_multisort' => function ($u) {
            $list = words($u);
            array_multisort($list, ord($u) % 2 ? SORT_ASC : SORT_DESC, SORT_STRING);
            return $list;
        },
        'array_unique' => fn ($u) => array_unique([...words($u), ...words($u)]),
        'array_walk' => function ($u) {
            $list = [[1], 2];
            array_walk_recursive($list, function (&$v) use ($u) {
                $v = pause($u);
            });
            return $list;
        },
        'array_map' => fn ($u) => array_reduce(array_filter(array_map(pause(...), [$u, 0]), pause(...)), fn ($a, $b) => pause($a . $b)),
        'strings' => fn ($u) => [implode(words($u)), vsprintf('%s %5s', words($u)), str_replace(words($u), '_', "z$u"), strtr("a$u", ['a' => new Word($u)])],
        'strtok' => fn ($u) => [strtok("a b$u", ' '), pause(), strtok(' ')],
        'serialize' => fn ($u) => serialize([$same = (object) [$u], new Sleeper($same), new Packed($same), new Custom($same), $same]),
        'unserialize' => fn ($u) => unserialize(serialize([$same = (object) [$u], new Custom($same), new Sleeper($same), new Packed($same)])),
        'magic properties' => function ($u) use ($magic) {
            $magic->a = $u;
            unset($magic->b);
            return [$magic->outer, $magic->$u, isset($magic->c), $_GET['a'], $_GET['b']];
        },
        'magic calls' => fn ($u) => [$magic->$u(), array_map([$magic, $u], [1]), Magic::$u()],
        'array_column' => fn ($u) => array_column([$magic, $magic], 'inner'),
        'json_encode' => fn ($u) => json_encode([$u, $shared], JSON_THROW_ON_ERROR),
        'print_r' => fn ($u) => print_r([$u, $shared], true),
        'var_dump' => fn ($u) => printed(fn () => var_dump($u, $shared)),
        'comparison' => fn ($u) => [$shared == ['list' => [(object) ['word' => 'shared'], $u, 1, 2, 3, 4]], in_array("z$u", $shared['list'])],
        'autoloading' => fn ($u) => [(new ('Child_' . $_GET['round'])()) instanceof ('Parent_' . $_GET['round']), constant("Child_$_GET[round]::A")],
        'constant expressions' => fn ($u) => eval("return (new class { public function f(\$a = new Sleeper(new Word('$u') . '')) { return [\$a, (new Error())->getLine()]; } })->f();"),
        'warnings' => fn ($u) => warnings(fn () => [$$u, [][$u], hex2bin("$u$u"), fopen("/missing/$u", 'r'), include "/missing/$u"]),
        'the compiler' => fn ($u) => warnings(fn () => eval("namespace $u; return [__NAMESPACE__, fn (\$a = 1, \$b) => 1, (integer) '1'];")),
        'the ini scanner' => fn ($u) => warnings(fn () => parse_ini_string("$u = 1\n$u = (")),
        'stream wrappers' => fn ($u) => [file_get_contents(source("text of $u")), filesize(source($u)), file_put_contents(source($u), $u), $_GET['written']],
        'including a stream' => fn ($u) => include source("<?php return pause('$u');"),
        'stream filters' => fn ($u) => file_get_contents("php://filter/read=shout/resource=data:,text$u"),
        'output handlers' => fn ($u) => printed(function () use ($u) {
            ob_start(fn ($text) => pause("<$text>"), 1);
            echo $u;
            ob_end_flush();
        }),
        'generators' => fn ($u) => [...(fn () => yield from (fn () => yield pause($u))())()],
        'destructors' => function ($u) {
            $GLOBALS['mortal'] = new Mortal($u);
            $cycle = new Mortal($u);
            $cycle->self = $cycle;
            return pause($u);
        },
        'exceptions' => fn ($u) => strstr((string) new Failure($u, 0, new Failure("in $u")), ' in /', true),
        'preg_replace_callback' => fn ($u) => preg_replace_callback('/(\w)(\w)/', fn ($m) => pause($m[2]) . preg_replace('/./', '$0!', $m[1]), "ab $u$u cd"),
        'preg_grep' => fn ($u) => preg_grep("/a\d+$u/", words($u)),
        'SplHeap' => function ($u) {
            $heap = new Heap();
            array_map($heap->insert(...), str_split("bc$u"));
            return iterator_to_array($heap);
        },
        'ArrayObject' => function ($u) {
            $list = new ArrayObject(str_split("bca$u"));
            $list->uasort(order($u));
            return $list;
        },
        'iterators' => fn ($u) => iterator_to_array(new CallbackFilterIterator(new ArrayIterator([$u, 0]), fn ($v) => pause((bool) $v))),
        'Randomizer' => fn ($u) => (new Random\Randomizer(new Dice($u)))->getBytes(3),
        'Reflection' => fn ($u) => [(new ReflectionFunction(pause(...)))->invoke($u), (new ReflectionClass('Word'))->newInstance(new Word($u))],
    ],
    'filter' => [
        'filter_var' => fn ($u) => filter_var([$u, [1]], FILTER_CALLBACK, ['options' => fn ($v) => pause("<$v>")]),
    ],
    'intl' => [
        'Collator' => function ($u) {
            $list = words($u);
            (new Collator(ord($u) % 2 ? 'de' : 'sv'))->sort($list, ord($u) % 3 ? Collator::SORT_STRING : Collator::SORT_REGULAR);
            return $list;
        },
        'IntlChar' => function ($u) {
            IntlChar::enumCharNames(ord($u), ord($u) + 2, function ($code, $choice, $name) use (&$names) {
                $names[] = pause($name);
            });
            return $names;
        },
        'MessageFormatter' => fn ($u) => MessageFormatter::formatMessage('en', '{0} {1}', words($u)),
    ],
    'mbstring' => [
        'mb_ereg_replace_callback' => fn ($u) => function_exists('mb_ereg') ? mb_ereg_replace_callback('[a-c]', fn ($m) => pause($u), 'a B c', ord($u) % 2 ? 'i' : '') : '',
        'mb_ereg' => fn ($u) => function_exists('mb_ereg') ? [mb_eregi('[a-c]', 'A'), pause(), mb_ereg('[a-c]', 'A')] : '',
        'mb_convert_encoding' => fn ($u) => mb_convert_encoding("ä$u", 'HTML-ENTITIES', [new Word('UTF-8')]),
    ],
    'simplexml' => [
        'XML warnings' => fn ($u) => warnings(fn () => simplexml_load_string("<$u>secret of $u</oops>")),
        'XML from a stream' => fn ($u) => simplexml_load_file(source("<a><b>$u</b> </a>"))->asXML(),
    ],
    'dom' => [
        'entity loaders' => function ($u) {
            libxml_set_external_entity_loader(fn () => pause(fopen("data:,$u", 'r')));
            $document = new DOMDocument();
            $document->loadXML('<!DOCTYPE a [<!ENTITY e SYSTEM "e">]><a>&e;</a>', LIBXML_NOENT);
            libxml_set_external_entity_loader(null);
            return $document->textContent;
        },
        'saving XML' => fn ($u) => [dom("<$u><e/></$u>")->save(source($u), ord($u) % 2 ? LIBXML_NOEMPTYTAG : 0), $_GET['written'], dom('<e/>')->saveXML()],
        'XPath functions' => function ($u) {
            $path = new DOMXPath(dom("<a>$u</a>"));
            $path->registerNamespace('php', 'http://php.net/xpath');
            $path->registerPhpFunctions();
            return $path->evaluate('php:functionString("pause", /a)');
        },
    ],
    'xsl' => [
        'XSLT functions' => function ($u) {
            $processor = new XSLTProcessor();
            $processor->registerPHPFunctions();
            $processor->importStylesheet(dom('<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform" xmlns:php="http://php.net/xsl"><template match="/"><value-of select="php:functionString(\'pause\', /a)"/></template></stylesheet>'));
            return $processor->transformToXml(dom("<a>$u</a>"));
        },
    ],
    'xml' => [
        'xml_parse' => function ($u) {
            xml_set_character_data_handler($parser = xml_parser_create(), function ($parser, $text) use (&$texts) {
                $texts[] = pause($text);
            });
            return [xml_parse($parser, "<a>$u<b>x</b></a>", true), $texts];
        },
    ],
    'soap' => [
        'SOAP references' => fn ($u) => soap($u, [$shared['list'][1], new SoapVar((fn () => yield pause($u))(), SOAP_ENC_ARRAY), $shared['list'][1]]),
        'SOAP type maps' => fn ($u) => soap($u, [[new SoapVar($u, null, 't', 'urn:t'), 1], 2], ['typemap' => [[
            'type_ns' => 'urn:t', 'type_name' => 't',
            'to_xml' => fn ($v) => pause("<v xmlns:t='urn:t' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xsi:type='t:t'>$v</v>"),
            'from_xml' => fn ($xml) => pause(strip_tags($xml)),
        ]]]),
    ],
    'sqlite3' => [
        'SQLite3 functions' => function ($u) {
            sqlite($database = new SQLite3(':memory:'), $u);
            $database->createCollation('own', order($u));
            $database->createAggregate('joined', fn ($sum, $row, $a) => pause($sum . $a), fn ($sum) => pause($sum));
            return $database->querySingle('SELECT joined(a) FROM (SELECT a FROM t ORDER BY a COLLATE own)');
        },
    ],
    'pdo_sqlite' => [
        'PDO fetches' => function ($u) {
            sqlite($database = new PDO('sqlite::memory:'), $u);
            return [$database->query('SELECT a FROM t')->fetchAll(PDO::FETCH_FUNC, 'pause'), $database->query('SELECT a FROM t')->fetchObject('Magic'), $_GET['a']];
        },
    ],
    'curl' => [
        'curl callbacks' => function ($u) {
            $curl = curl_init('file://' . script($u));
            curl_setopt($curl, CURLOPT_WRITEFUNCTION, function ($curl, $bytes) use (&$text) {
                return strlen($text = pause($bytes));
            });
            return [curl_exec($curl), $text];
        },
    ],
];

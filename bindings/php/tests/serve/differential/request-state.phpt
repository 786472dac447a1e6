--TEST--
Under serve() as under php-cgi: what functions remember between calls
--EXTENSIONS--
intl
mbstring
openssl
posix
simplexml
sockets
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

// Each is code that changes something, and an expression that shows it.
$state = [
    'strtok' => ['strtok("a secret text", " ")', '[strtok(" "), strtok(" ")]'],
    'json' => ['json_decode("{")', 'json_last_error_msg()'],
    'pcre' => ['preg_match("/a/u", "\xff")', 'preg_last_error_msg()'],
    'date' => ['date_create("secret")', 'date_get_last_errors()'],
    'intl' => ['Locale::getDisplayName(str_repeat("x", 300))', '[intl_get_error_code(), intl_get_error_message()]'],
    'posix' => ['posix_access("/missing")', 'posix_get_last_error()'],
    'sockets' => ['@socket_create(AF_UNIX, SOCK_STREAM, 999)', 'socket_last_error()'],
    'openssl' => ['openssl_pkey_get_private("none")', 'openssl_error_string() !== false'],
    'collected XML errors' => [
        'libxml_use_internal_errors(true); pause(); simplexml_load_string("<secret>")',
        '[libxml_use_internal_errors(), array_column(libxml_get_errors(), "message")]',
    ],
    'last XML error' => ['@simplexml_load_string("<secret>")', '(array) libxml_get_last_error()'],
    'entity loader' => ['libxml_set_external_entity_loader(fn () => null)', 'gettype(libxml_get_external_entity_loader())'],
    'internal encoding' => ['mb_internal_encoding("ISO-8859-1")', '[mb_internal_encoding(), mb_strlen("é")]'],
    'charset' => ['ini_set("default_charset", "ISO-8859-2")', '[mb_internal_encoding(), mb_http_output()]'],
    'encoding over a charset' => [
        'ini_set("default_charset", "ISO-8859-2"); pause(); mb_internal_encoding("SJIS")',
        'mb_internal_encoding()',
    ],
    'output encoding' => ['mb_http_output("ISO-8859-1"); ob_start("mb_output_handler", 1); echo "é"', '"é"'],
    'detect order' => ['mb_detect_order("SJIS,UTF-8")', 'mb_detect_order()'],
    'language' => ['mb_language("ja")', '[mb_language(), mb_detect_order()]'],
    'substitute' => ['mb_substitute_character("long")', 'mb_substitute_character()'],
    'illegal characters' => ['mb_convert_encoding("\xff", "UTF-16", "UTF-8")', 'mb_get_info("illegal_chars")'],
    'input encoding' => ['mb_parse_str("a=b", $parsed)', 'mb_http_input()'],
    'regex encoding' => ['mb_regex_encoding("SJIS"); mb_regex_set_options("i")', '[mb_regex_encoding(), mb_regex_set_options()]'],
    'regex search' => [
        'mb_ereg_search_init("a secret", "\\\\w+"); mb_ereg_search()',
        '[mb_ereg_search_getregs(), mb_ereg_search_getpos(), mb_eregi("\\\\w+", "")]',
    ],
    'seed' => ['mt_srand(7); mt_rand()', 'mt_rand() === 976413892 >> 1'],
    'umask' => ['umask(0123)', 'umask()'],
    'C locale' => ['setlocale(LC_ALL, "C.UTF-8")', 'setlocale(LC_NUMERIC, "0")'],
    'default context' => [
        'stream_context_set_default(["http" => ["header" => "Authorization: secret"]])',
        'stream_context_get_options(stream_context_get_default())',
    ],
    'directory' => ['opendir(__DIR__)', 'is_string(@readdir())'],
    'assertion callback' => ['@assert_options(2, "strlen")', '@assert_options(2)'],
];
$cases = [];
foreach ($state as $name => [$change, $show]) {
    // The trace of an uncaught error would show the server's frames.
    $guard = fn ($code) => "try { $code; } catch (Error \$error) { echo \$error->getMessage(); }";
    $cases["changes $name"] = $guard($change) . 'pause(); pause();' . $guard("var_dump($show)");
    $cases["reads $name"] = 'pause();' . $guard("var_dump($show)");
}
$wrapper = 'in_array("slow", stream_get_wrappers()) || stream_wrapper_register("slow", get_class(new class {
    public $context;
    public function stream_open($path) { pause(); return $path === "slow://there"; }
}));';
$sorted = fn ($order) => '$list = [2, 3, 1, 5, 4]; usort($list, function ($a, $b) { pause(); return ' . $order . '; });
    echo implode($list);';
compare($cases + [
    'sorts up' => $sorted('$a <=> $b'),
    'sorts down' => $sorted('$b <=> $a'),
    'serializes slowly' => '
        class_exists("Slow") || eval("#[AllowDynamicProperties] class Slow { function __sleep() { pause(); return []; }
            function __wakeup() { pause(); } }");
        $shared = new stdClass();
        var_dump(count(unserialize($text = serialize([$shared, new Slow(), $shared]))), $text);',
    'serializes' => '$shared = new stdClass(); for ($i = 0; $i < 4; $i++) { echo serialize([$shared, $shared]); pause(); }',
    'opens slowly' => $wrapper . 'var_dump(is_resource(fopen("slow://there", "r")), fopen("slow://missing", "r"));',
    'is in throwing mode' => $wrapper . 'try { new SplFileObject("slow://missing"); } catch (RuntimeException) { echo "thrown"; }',
    'is not in throwing mode' => 'pause(); fopen("/missing", "r"); pause(); fopen("/missing", "r");',
]);
?>
--EXPECT--
63 of 63 agree

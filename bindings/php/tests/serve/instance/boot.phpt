--TEST--
Requests start from what boot set, and what they set ends with them
--EXTENSIONS--
intl
mbstring
session
--INI--
date.timezone=UTC
precision=14
intl.default_locale=en
session.use_cookies=0
session.cache_limiter=
--FILE--
<?php
require __DIR__ . '/instances.inc';

class Sessions extends SessionHandler
{
    public function read(string $id): string
    {
        return 'from|s:4:"boot";';
    }
}

$state = fn () => [
    ini_get('precision'), error_reporting(), date_default_timezone_get(), Locale::getDefault(), mb_internal_encoding(),
    PHP_SAPI === 'scope', stream_context_get_options(stream_context_get_default()), ini_get('session.save_handler'),
];
ini_set('session.save_path', temporary_folder());
error_reporting(E_WARNING);
[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(function () {
    echo "boot prints\n";
    ini_set('precision', '5');
    error_reporting(E_WARNING | E_USER_NOTICE);
    date_default_timezone_set('Asia/Tokyo');
    Locale::setDefault('de');
    mb_internal_encoding('ASCII');
    stream_context_set_default(['http' => ['timeout' => 3]]);
    set_error_handler(fn ($type, $message) => print("boot handles $message; "));
    set_exception_handler(fn ($error) => print("boot catches {$error->getMessage()}"));
    session_set_save_handler(new Sessions());
    header('X-Boot: 1');
});
everywhere('after boot', $state, $a, $b);
serve_in($a, function () use ($state) {
    session_start();
    echo json_encode([$state(), $_SESSION]);
    session_write_close();
    ini_set('precision', '9');
    error_reporting(0);
    date_default_timezone_set('Europe/Oslo');
    Locale::setDefault('fr');
    mb_internal_encoding('UTF-16');
    set_error_handler(null);
    set_exception_handler(null);
})->show('first');
serve_in($a, function () {
    ini_set('precision', '9');
    error_reporting(0);
    ini_restore('precision');
    ini_restore('error_reporting');
    echo ini_get('precision'), ' ', error_reporting();
})->show('restored');
serve_in($b, fn () => print(json_encode($state())))->show('other');
serve_in($a, function () use ($state) {
    echo json_encode($state());
    trigger_error('a notice');
    throw new Exception('this');
})->show('second');

$environment = fn () => [getenv('SET_BY'), $_ENV['SET_BY'] ?? null];
$b->run(fn () => putenv('SET_BY=' . $_ENV['SET_BY'] = 'boot'));
serve_in($b, fn () => [print(json_encode($environment())), putenv('SET_BY=' . $_ENV['SET_BY'] = 'request')])->show();
serve_in($b, fn () => print(json_encode($environment())))->show();
everywhere('environment', $environment, $a, $b);

ob_start();
$result = $b->run(fn () => print('captured'));
echo "[" . ob_get_clean() . "] $result\n";
serve(fn () => $b->run(fn () => print('to the caller')))->show('run in a request');
report_error(fn () => $b->run(fn () => throw new Exception('from boot')));
var_dump($b->isReusable());
serve(function () use ($b) {
    $b->run(fn () => exit('boot exits'));
    echo 'not reached';
})->show('exit');
var_dump($b->isReusable());
echo php(with_scope(), ['-r', '(new Scope\Instance())->run(fn () => exit(3)); echo "not reached";']);
echo php([...with_scope(), 'display_errors=0', 'error_log=/dev/null'], ['-r', 'try {
    (new Scope\Instance())->run(fn () => eval("function strlen() {}"));
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}']);
?>
--EXPECT--
boot prints
after boot: ["14",2,"UTC","en","UTF-8",false,[],"files"] ["5",1026,"Asia\/Tokyo","de","ASCII",true,{"http":{"timeout":3}},"user"] ["14",2,"UTC","en","UTF-8",true,[],"files"]
first: 200 [] [["5",1026,"Asia\/Tokyo","de","ASCII",true,{"http":{"timeout":3}},"user"],{"from":"boot"}]
restored: 200 [] 5 1026
other: 200 [] ["14",2,"UTC","en","UTF-8",true,[],"files"]
second: 200 [] ["5",1026,"Asia\/Tokyo","de","ASCII",true,{"http":{"timeout":3}},"user"]boot handles a notice; boot catches this
response: 200 [] ["boot","boot"]
response: 200 [] ["boot","boot"]
environment: [false,null] [false,null] ["boot","boot"]
[captured] 1
run in a request: 200 [] to the caller
Exception: from boot
bool(true)
exit: 200 [] boot exits
bool(false)
exit status 3
Scope\Instance::run() was ended by a fatal error

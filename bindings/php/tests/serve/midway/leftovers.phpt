--TEST--
Objects in a request's superglobals are released within it, and other values stay
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('session.save_path', FOLDER);

final class Note
{
    public function __construct(public string $text)
    {
    }
    public function __destruct()
    {
        echo "[$this->text]";
        if ($this->text === 'session') {
            headers_sent() || header('X-Destructed: yes');
            $_SESSION['last'] = 'saved';
        }
    }
}
$service = new Note('service');
serve(function () {
    session_start(['cache_limiter' => '', 'use_cookies' => false]);
    ob_start(fn ($text) => strtoupper($text));
    register_shutdown_function(fn () => print 'shutdown ');
    $_SESSION['note'] = new Note('session');
    $_GET = ['list' => [1, new Note('nested')], 'text' => 'stays'];
    $_POST['a'] = $_POST['b'] = new Note('twice');
    $_REQUEST['service'] = $GLOBALS['service'];
    $_COOKIE['cycle'] = &$_COOKIE;
    $GLOBALS['later'] = Scope::getCurrent()->bind(fn () => json_encode([$_GET, $_POST, $_REQUEST, $_SESSION]));
})->show();
echo $later(), "\n", file_get_contents(glob(FOLDER . '/sess_*')[0]), "\n";
$later = null;
echo "end\n";
?>
--EXPECT--
response: 200 [X-Destructed: yes] SHUTDOWN [NESTED][TWICE][SESSION]
[{"list":[1],"text":"stays"},[],[],{"last":"saved"}]
note|O:4:"Note":1:{s:4:"text";s:7:"session";}last|s:5:"saved";
end
[service]

--TEST--
What only a request's superglobals lead to is destructed before its output is flushed, and nothing else is
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('session.save_path', FOLDER);

final class Note
{
    public function __construct(public string $text, public mixed $inner = null)
    {
    }
    public function __destruct()
    {
        echo "[$this->text]";
        match ($this->text) {
            'lender' => $GLOBALS['pool'] = $this->inner,
            'adder' => $_COOKIE['added'] = new Note('added'),
            'saver' => $_SESSION['last'] = 'saved',
            default => null,
        };
    }
}
function cycle(Note $note): object
{
    $holder = (object) [$note];
    return $holder->self = $holder;
}
function doubled(mixed $value): array
{
    for ($i = 0; $i < 60; $i++) {
        $value = [$value, $value];
    }
    return $value;
}

// What is printed in time comes out in upper case.
$leavings = [
    'held' => fn () => $_POST['a'] = (object) [new ArrayObject([new Note('a', new Note('b'))])],
    'captured' => function () {
        $note = new Note('a');
        $_POST['a'] = fn () => $note;
    },
    'twice' => fn () => $_POST['a'] = $_FILES['a'] = new Note('a'),
    'handed on' => fn () => $_POST['a'] = new Note('lender', new Note('pooled')),
    'added' => fn () => $_POST['a'] = (object) [new Note('adder')],
    'added late' => fn () => $_POST['a'] = cycle(new Note('adder')),
    'behind a cycle' => fn () => $_POST['a'] = (object) [cycle(new Note('a'))],
    'shared arrays' => fn () => $_POST = [doubled(1), doubled(new Note('a'))],
    'session' => function () {
        session_start(['use_cookies' => false]);
        $_SESSION['a'] = (object) [new Note('saver')];
        $_GET = &$_SESSION;
        $_ENV['session'] = &$_SESSION;
    },
];
foreach ($leavings as $name => $leave) {
    echo "$name: ", serve(function () use ($leave) {
        ob_start(fn ($text) => strtoupper($text));
        $leave();
    })->body, "\n";
}
echo strstr(file_get_contents(glob(FOLDER . '/sess_*')[0]), 'last'), "\n";

$sessions = [];
echo 'a store: [', serve(function () use (&$later) {
    $_SESSION = &$GLOBALS['sessions']['ada'];
    $_SESSION = ['cart' => new Note('cart'), 'user' => 'Ada'];
    $later = Scope::getCurrent()->bind(fn () => $_SESSION);
})->body, "]\n";
echo json_encode([$sessions, $later()]), "\n";
?>
--EXPECT--
held: [A][B]
captured: [A]
twice: [A]
handed on: [LENDER]
added: [ADDER][ADDED]
added late: [adder][added]
behind a cycle: [a]
shared arrays: [A]
session: [SAVER]
last|s:5:"saved";
a store: []
[{"ada":{"cart":{"text":"cart","inner":null},"user":"Ada"}},{"user":"Ada"}]

<?php

// Usage: worker.php PROJECT FIRST_SEED COUNT. It prints a line for each seed, which ends in "ok" or says what is wrong.
// For each, a forked copy of this worker holds one user's request at a random call, cuts another user's at a random
// call, and lets the first go on.

use React\EventLoop\Loop;
use React\Promise\Deferred;
use Scope\Adapters\Frameworks\Application;

use function React\Async\async;
use function React\Async\await;

[, $project, $firstSeed, $count] = $argv;
require "$project/vendor/autoload.php";

const CUTS = ['exit', 'user error', 'jump', 'memory', 'time', 'cancel here', 'cancel in a wait'];

function delay(float $seconds): void
{
    await(new React\Promise\Promise(static fn (Closure $resolve) => Loop::addTimer($seconds, $resolve)));
}

final class Page implements Scope\Exchange
{
    public int $status = 0;
    public array $headers = [];
    public string $body = '';

    public function __construct(private string $input = '')
    {
    }

    public function read(int $length): string
    {
        [$piece, $this->input] = [substr($this->input, 0, $length), substr($this->input, $length)];
        return $piece;
    }

    public function start(int $status, array $headers): void
    {
        // A fatal error in here would be the server's.
        cutter_stop();
        [$this->status, $this->headers] = [$status, $headers];
    }

    public function write(string $bytes): bool
    {
        $this->body .= $bytes;
        return true;
    }

    public function sleep(float $seconds): void
    {
        delay($seconds);
    }

    public function cookies(): string
    {
        return implode('; ', preg_filter('/^Set-Cookie: ([^;]*).*/i', '$1', $this->headers));
    }
}

final class User
{
    public Scope\Instance $instance;
    private Closure $handler;
    private string $cookies = '';

    public function __construct(public readonly string $name)
    {
    }

    public function boot(Closure $application): void
    {
        $this->instance = new Scope\Instance();
        $this->handler = $this->instance->run($application);
    }

    public function logIn(): void
    {
        $form = $this->visit('/login');
        $this->cookies = $form->cookies();
        preg_match('/name="_token" value="([^"]+)"/', $form->body, $token);
        $fields = http_build_query(['name' => $this->name, 'password' => 'scope', '_token' => $token[1]]);
        $this->cookies = $this->visit('/login', $fields)->cookies();
    }

    public function account(?Closure $first = null): Page
    {
        return $this->visit("/account?mark=of-$this->name&query=0.001&call=0.001", first: $first);
    }

    public function visit(string $uri, string $form = '', ?Closure $first = null): Page
    {
        $variables = [
            'REQUEST_METHOD' => $form ? 'POST' : 'GET',
            'REQUEST_URI' => $uri,
            'QUERY_STRING' => (string) parse_url($uri, PHP_URL_QUERY),
            'HTTP_HOST' => 'localhost',
            'HTTP_COOKIE' => $this->cookies,
            'CONTENT_TYPE' => 'application/x-www-form-urlencoded',
            'CONTENT_LENGTH' => (string) strlen($form),
        ];
        $handler = $this->handler;
        try {
            Scope\serve(static function () use ($first, $handler) {
                $first && $first();
                $handler();
                cutter_stop();
            }, $variables + $_SERVER, $page = new Page($form), $this->instance);
        } finally {
            cutter_stop();
        }
        return $page;
    }
}

/** A program does not exit, or wait, in the middle of the server's code. A limit may strike there too. */
function inApplication(Closure $action): Closure
{
    return static function () use ($action): bool {
        $frames = debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 8);
        $isServers = in_array(Page::class, array_column($frames, 'class'), true)
            || preg_grep('~/adapters/src/(?!Frameworks)|/vendor/react/~', array_column($frames, 'file'));
        try {
            return !$isServers && $action() !== false;
        } catch (FiberError) {
            return false;
        }
    };
}

function cutter(string $cut, bool &$isCut): Closure|string
{
    if ($cut === 'time' || ($cut === 'memory' && getenv('USE_TRACKED_ALLOC'))) {
        return $cut;
    }
    return inApplication(static function () use ($cut, &$isCut) {
        $isCut = true;
        // The frameworks would make an exception of it.
        $cut === 'user error' && set_error_handler(null);
        match ($cut) {
            'exit' => exit,
            'user error' => trigger_error('cut', E_USER_ERROR),
            'jump' => eval('class Twice { function a() {} function A() {} }'),
            'memory' => strlen(str_repeat('x', ini_parse_quantity(ini_get('memory_limit')))),
            'cancel here', 'cancel in a wait' => Scope\cancel($GLOBALS['requests']->victim),
        };
        $cut === 'cancel here' && delay(0.001);
    });
}

/** Returns what is wrong. */
function trial(User $victim, User $neighbour, string $expected, string $cut, int $cutAt, int $holdAt): array
{
    [$held, $released, $isCut, $ends, $error] = [new Deferred(), new Deferred(), false, 0, null];
    $hold = inApplication(static function () use ($held, $released) {
        // A debug build of PHP cannot collect garbage beside a fiber that waits in call_attribute_constructor().
        if (in_array(ReflectionAttribute::class, array_column(debug_backtrace(), 'class'), true)) {
            return false;
        }
        Loop::futureTick(static fn () => $held->resolve(true));
        await($released->promise());
    });
    $answer = async(static fn () => $neighbour->account(static fn () => cutter_plan($holdAt, $hold)))();
    $wasHeld = await(React\Promise\race([$held->promise(), $answer])) === true;

    $what = cutter($cut, $isCut);
    $requests = $GLOBALS['requests'];
    $first = static function () use ($cutAt, $what, $requests, &$ends, &$error) {
        $requests->victim = Scope::getCurrent();
        register_shutdown_function(static function () use (&$ends, &$error) {
            cutter_stop();
            $ends++;
            $error = error_get_last()['message'] ?? '';
        });
        cutter_plan($cutAt, $what);
    };
    try {
        $body = await(async(static fn () => $victim->account($first))())->body;
    } catch (Throwable $thrown) {
        $body = (string) $thrown;
    }
    $isCut = $isCut || preg_match('/^(Maximum execution time|Allowed memory size)/', (string) $error);
    $isSpoiled = !$victim->instance->isReusable();
    $victim->instance->close();
    $released->resolve(null);
    $page = await($answer);

    $isLocked = static fn (string $file) => !flock(fopen($file, 'r'), LOCK_EX | LOCK_NB);
    return array_keys(array_filter([
        'missed' => !$isCut || !$wasHeld,
        "the neighbour got $page->status $page->body" => [$page->status, $page->body] !== [200, $expected],
        'the neighbour is spoiled' => !$neighbour->instance->isReusable(),
        "the victim got $body" => isset($thrown) || str_contains($body, $neighbour->name),
        "$ends shutdowns" => $ends !== 1,
        'the victim is not spoiled' => $isCut && !$isSpoiled,
        'retiring is wrong' => Scope\is_retiring() !== ($isCut && in_array($cut, ['jump', 'memory'], true)),
        'a session is locked' => array_filter(glob(getenv('SESSION_FOLDER') . '/*'), $isLocked),
    ]));
}

/** A jump retires the worker, so each trial needs a process. Returns what it printed, and how it ended if badly. */
function inChild(Closure $work): string
{
    $sessions = glob(getenv('SESSION_FOLDER') . '/*');
    $contents = array_map(file_get_contents(...), $sessions);
    $report = tmpfile();
    if (($child = pcntl_fork()) === 0) {
        pcntl_alarm(600);
        fwrite($report, await(async($work)()));
        Loop::stop();
        exit(0);
    }
    pcntl_waitpid($child, $status);
    array_map(file_put_contents(...), $sessions, $contents);
    rewind($report);
    return stream_get_contents($report) . ($status === 0 ? '' : " ended with wait status $status");
}

Scope\Adapters\install();
Scope\is_retiring();
$requests = new stdClass();
$_SERVER = ['SCRIPT_NAME' => '/index.php', 'SCRIPT_FILENAME' => "$project/public/index.php"] + getenv();
$application = Application::load($project);
[$victim, $neighbour] = $users = [new User('user1'), new User('user2')];
await(async(static function () use ($users, $application) {
    foreach ($users as $user) {
        $user->boot($application);
        $user->logIn();
        $user->account();
        // The children must not share this one's connections.
        $user->instance->close();
        $user->boot($application);
        $user->visit('/login');
    }
})());
gc_collect_cycles();
cutter_record_tick();

$expected = inChild(static fn () => $neighbour->account()->body);
substr_count($expected, 'user2') === 6 || throw new RuntimeException("An undisturbed request got $expected");
$calls = (int) inChild(static function () use ($victim) {
    $victim->account(static fn () => cutter_plan(0, 'count'));
    return cutter_stop();
});

for ($seed = (int) $firstSeed; $seed < $firstSeed + $count; $seed++) {
    $random = new Random\Randomizer(new Random\Engine\Mt19937($seed));
    // As a share, since the number of calls varies a little from run to run.
    $point = static fn () => 1 + intdiv($random->getInt(0, 999_999) * $calls, 1_000_000);
    $plan = [CUTS[$seed % count(CUTS)], $point(), $point()];
    $verdict = inChild(static fn () => implode('; ', trial($victim, $neighbour, $expected, ...$plan)) ?: 'ok');
    printf("seed %d, %s at call %d of %d: %s\n", $seed, $plan[0], $plan[1], $calls, strtr($verdict, "\n", ' '));
}
Loop::stop();

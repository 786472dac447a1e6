<?php

namespace Scope\Adapters\Tests;

use Closure;
use Fiber;
use Illuminate\Filesystem\Filesystem;
use Illuminate\Foundation\Application;
use Illuminate\Contracts\Console\Kernel;
use Illuminate\Mail\Markdown;
use Illuminate\Support\Facades\Blade;
use Illuminate\Support\Facades\View;
use Illuminate\View\Factory;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope\Adapters\Blade\FiberFactory;

/** Laravel comes from the project in tests/apps, and finds the adapter by package discovery. */
#[RunTestsInSeparateProcesses]
final class BladeTest extends LibraryTestCase
{
    private const PROJECT = __DIR__ . '/../../tests/apps/laravel';

    private const VIEWS = [
        'layout' => '[@yield("title") @section("body") base {{ $wait() }} @show @stack("scripts") {{ $name }}]',
        'sections' => '@extends("layout") @section("title", $name) @section("body") {{ $name }} {{ $wait() }} @parent @endsection',
        'stacks' => '@push("s") {{ $name }}1 {{ $wait() }} @endpush @prepend("s") {{ $name }}0 {{ $wait() }} @endprepend
            @include("once") @include("once") @stack("s")',
        'once' => '@once once {{ $name }} @endonce {{ $wait() }} @pushOnce("s") {{ $name }}2 @endPushOnce',
        'cards' => '<x-card :name="$name" :wait="$wait"> <x-slot:head> {{ $name }} {{ $wait() }} </x-slot> {{ $wait() }}
            <x-dynamic-component component="item" /> </x-card>',
        'components/card' => '@props(["name", "wait"]) ({{ $head }} {{ $wait() }} {{ $slot }} <x-item />)',
        'components/item' => '@aware(["name"]) item of {{ $name }}',
        'loops' => '@foreach (str_split($name) as $c) @foreach ([1, 2] as $n) {{ $wait() }}
            {{ $loop->parent->iteration }}/{{ $loop->parent->count }}.{{ $loop->index }}:{{ $loop->depth }} @endforeach @endforeach',
        'fragments' => 'out @fragment("f") {{ $name }} {{ $wait() }} @endfragment {{ $wait() }}',
        'lang' => '@lang(["who" => $name]) Hello :who {{ $wait() }} @endlang',
        'composed' => '{{ $wait() }} @yield("title") {{ $composed }} {{ $shared }} @stack("s")',
        'mail' => "{{ \$wait() }}<x-mail::panel>{{ \$name }}{{ \$wait() }}</x-mail::panel>{{ \$wait() }}
{{ '[a link](http://localhost/)' }}",
        'mail/plain' => 'p { color: red; }',
        'fails' => '@section("body") @foreach ([1] as $n) {{ $wait() }} {{ throw new Exception("no") }} @endforeach @endsection',
        'includes_failure' => '{{ $wait() }} @include("fails")',
        'page' => '@extends("layout") @section("body") @push("scripts") page @endpush <x-card :name="$name" :wait="$wait">
            <x-slot:head> h </x-slot> @foreach ([1, 2] as $round) {!! $widgets($round) !!} {{ $loop->iteration }} @endforeach </x-card> @endsection',
        'widget' => '@push("scripts") {{ $id }} @endpush @prepend("scripts") pre{{ $id }} @endprepend @pushOnce("scripts") lib @endPushOnce
            @section("title", "from a widget") @foreach ([1] as $n) {{ $wait() }} {{ $id }} in {{ $loop->parent->iteration }} @endforeach <x-item />',
    ];

    private string $folder;
    private array $outcomes = [];

    protected function setUp(): void
    {
        require self::PROJECT . '/vendor/autoload.php';
        $this->folder = sys_get_temp_dir() . '/' . uniqid('blade', true);
        mkdir("$this->folder/components", recursive: true);
        mkdir("$this->folder/mail");
        foreach (self::VIEWS as $name => $source) {
            file_put_contents("$this->folder/$name.blade.php", $source);
            // Blade compiles again and again a view that is as new as its result.
            touch("$this->folder/$name.blade.php", time() - 10);
        }
        foreach (['APP_PACKAGES_CACHE' => 'packages.php', 'APP_SERVICES_CACHE' => 'services.php', 'VIEW_COMPILED_PATH' => ''] as $name => $file) {
            $_SERVER[$name] = "$this->folder/$file";
        }
    }

    protected function tearDown(): void
    {
        (new Filesystem())->deleteDirectory($this->folder);
    }

    private function boot(): void
    {
        (require self::PROJECT . '/bootstrap/app.php')->make(Kernel::class)->bootstrap();
        restore_error_handler();
        restore_exception_handler();
        View::prependLocation($this->folder);
        Markdown::withSecuredEncoding();
        View::share('shared', 'for all');
        View::composer('composed', fn ($view) => [$view->with('composed', $view['name']), View::startPush('s', $view['name'])]);
    }

    /** @return array<string, Closure> each takes a view's data */
    private static function renders(): array
    {
        $plain = ['sections', 'stacks', 'cards', 'loops', 'lang', 'fails', 'includes_failure'];
        return array_combine($plain, array_map(fn ($view) => fn ($data) => view($view, $data)->render(), $plain)) + [
            'fragment' => fn ($data) => view('fragments', $data)->fragment('f'),
            'renderSections' => fn ($data) => json_encode(view('sections', $data)->renderSections()),
            'prepared' => fn ($data) => [View::startSection('title', $data['name']), $data['wait'](), view('composed', $data)->render()][2],
            'string' => fn ($data) => Blade::render(self::VIEWS['sections'], $data),
            'html mail' => fn ($data) => (string) app(Markdown::class)->theme('default')->render('mail', $data),
            'themed mail' => fn ($data) => (string) app(Markdown::class)->theme('plain')->render('mail', $data),
            'text mail' => fn ($data) => (string) app(Markdown::class)->renderText('mail', $data),
        ];
    }

    private static function outcome(Closure $render, string $name, Closure $wait): string
    {
        try {
            return $render(['name' => $name, 'wait' => $wait]);
        } catch (\Exception $error) {
            return $error->getMessage();
        }
    }

    /** What Laravel's own factory gives for a render that is alone. */
    private function stockOutcomes(array $names): array
    {
        $outcomes = [];
        foreach (self::renders() as $kind => $render) {
            $this->boot();
            $this->assertSame(Factory::class, app('view')::class);
            foreach ($names as $name) {
                $outcomes[$name][$kind] = self::outcome($render, $name, fn () => '');
            }
            Application::getInstance()->terminate();
        }
        return $outcomes;
    }

    #[DataProvider('loops')]
    public function testParallelRendersGiveWhatEachWouldAlone(bool $onRevolt): void
    {
        $expected = $this->stockOutcomes(['ada', 'bobby']);
        $this->assertStringContainsString('item of ada', $expected['ada']['cards']);
        $this->assertStringContainsString('[a link]', $expected['ada']['html mail']);
        $this->assertStringContainsString('color: red', $expected['ada']['themed mail']);
        $this->install($onRevolt);
        $this->boot();
        mt_srand(14);
        $wait = fn () => $this->pause(mt_rand(0, 3) / 1000) ?? '';
        $this->inRequests(['a', 'b'], function () use ($expected, $wait) {
            $start = fn ($name) => array_map(fn ($render) => $this->spawn(fn () => self::outcome($render, $name, $wait)), self::renders());
            foreach (['ada' => $start('ada'), 'bobby' => $start('bobby')] as $name => $tasks) {
                $outcomes[$name] = array_map(fn ($task) => $task(), $tasks);
            }
            $this->outcomes[] = $outcomes;
        });
        $this->assertSame([$expected, $expected], $this->outcomes);
        $this->assertSame($expected['ada'], array_map(fn ($render) => self::outcome($render, 'ada', fn () => ''), self::renders()));
    }

    #[DataProvider('loops')]
    public function testRendersThatAViewStartsArePartsOfIt(bool $onRevolt): void
    {
        $page = fn (Closure $spawn, Closure $wait) => view('page', ['name' => 'ada', 'wait' => $wait, 'widgets' => function ($round) use ($spawn, $wait) {
            $tasks = array_map(fn ($id) => $spawn(fn () => view('widget', ['id' => "$id$round", 'wait' => $wait])->render()), ['a', 'b']);
            return $tasks[0]() . $tasks[1]();
        }])->render();
        $this->boot();
        $expected = [$page(fn ($task) => $task, fn () => ''), view('stacks', ['name' => 'bob', 'wait' => fn () => ''])->render()];
        Application::getInstance()->terminate();
        $this->assertMatchesRegularExpression('/from a widget.*b2 in 2\s+item of ada.*preb2.*page.*a1.*lib.*b1/s', $expected[0]);
        $this->install($onRevolt);
        $this->boot();
        $this->inRequests(['a'], function () use ($page) {
            $apart = $this->spawn(fn () => [$this->pause(), view('stacks', ['name' => 'bob', 'wait' => $this->pause(...)])->render()][1]);
            $this->outcomes = [$page($this->spawn(...), $this->pause(...)), $apart()];
        });
        $this->assertSame($expected, $this->outcomes);
    }

    #[DataProvider('loops')]
    public function testATaskStartsFromWhatWasPreparedButNotFromARenderThatIsOver(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->boot();
        $bodies = $this->inRequests(['a'], function () {
            $task = fn ($view, $name) => $this->spawn(fn () => [$this->pause(), view($view, ['name' => $name, 'wait' => fn () => ''])->render()][1]);
            View::startSection('title', 'prepared');
            echo $task('composed', 'ada')();
            view('sections', ['name' => 'ada', 'wait' => function () use ($task, &$late) {
                $late = $task('sections', 'bob');
            }])->render();
            echo $late();
        });
        $this->assertSame('prepared ada for all ada[bob bob base bob]', preg_replace('/\s+/', ' ', $bodies['a']));
    }

    public function testAFiberThatIsDroppedInAViewLeavesNothingBehind(): void
    {
        $this->install();
        $this->boot();
        $this->assertInstanceOf(FiberFactory::class, app('view'));
        $bodies = $this->inRequests(['a'], function () {
            $render = fn ($name, $wait) => view('sections', ['name' => $name, 'wait' => $wait])->render();
            (new Fiber(fn () => \Scope\capture(fn () => $render('ada', Fiber::suspend(...)))))->start();
            gc_collect_cycles();
            echo $render('bob', fn () => '');
        });
        $this->assertSame('[bob bob base bob]', preg_replace('/\s+/', ' ', $bodies['a']));
    }
}

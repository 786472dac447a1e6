<?php

// For SwooleTest: two scopes or requests, each with two coroutines that trace and render.

use Illuminate\Contracts\Console\Kernel;
use Illuminate\Support\Facades\Blade;
use OpenTelemetry\API\Globals;
use OpenTelemetry\SDK\Sdk;
use OpenTelemetry\SDK\Trace\SpanExporter\InMemoryExporter;
use OpenTelemetry\SDK\Trace\SpanProcessor\SimpleSpanProcessor;
use OpenTelemetry\SDK\Trace\TracerProvider;
use Scope\Adapters\Tests\SilentExchange;

const PROJECT = __DIR__ . '/../../tests/apps/laravel';

require __DIR__ . '/../vendor/autoload.php';
require PROJECT . '/vendor/autoload.php';

function span(string $name, ?Closure $inside = null): void
{
    $span = Globals::tracerProvider()->getTracer('test')->spanBuilder($name)->startSpan();
    $active = $span->activate();
    $inside?->__invoke();
    $active->detach();
    $span->end();
}

function pause(): string
{
    Co::sleep(0.002);
    return '';
}

function boot(InMemoryExporter $spans): array
{
    (require PROJECT . '/bootstrap/app.php')->make(Kernel::class)->bootstrap();
    $provider = new TracerProvider(new SimpleSpanProcessor($spans));
    $twig = new Twig\Environment(new Twig\Loader\ArrayLoader([
        'page' => '{% import theme as ui %}{{ pause() }}{% block body %}{{ ui.name() }}{% endblock %}',
    ]));
    $twig->addExtension(new Scope\Adapters\Twig\ImportsExtension());
    $twig->addFunction(new Twig\TwigFunction('pause', pause(...)));
    return [Sdk::builder()->setTracerProvider($provider)->buildAndRegisterGlobal(), $twig];
}

function work(string $name, Twig\Environment $twig): void
{
    $child = fn (string $c) => span($c, function () use ($c, $twig) {
        $inner = go(fn () => [pause(), span("$c-inner")]);
        Scope\request_scope() && Swoole\Timer::after(1, fn () => span("$c-timer"));
        span("$c-query", fn () => Co::join([$inner]));
        $page = Blade::render('@section("title", $c) {{ pause() }} @yield("title") {{ $c }}', ['c' => $c]);
        fwrite(STDOUT, 'blade ' . preg_replace('/\s+/', ' ', trim($page)) . "\n");
        $theme = $twig->createTemplate("{% macro name() %}$c{% endmacro %}");
        fwrite(STDOUT, 'twig ' . $twig->render('page', ['theme' => $theme]) . "\n");
    });
    span($name, function () use ($name, $child) {
        $children = array_map(fn ($c) => go(fn () => [pause(), $child("$name$c")]), ['x', 'y']);
        span("$name-sibling", fn () => Co::join($children));
    });
}

$folder = sys_get_temp_dir() . '/' . uniqid('coroutines', true);
mkdir($folder);
foreach (['APP_PACKAGES_CACHE' => 'packages.php', 'APP_SERVICES_CACHE' => 'services.php', 'VIEW_COMPILED_PATH' => ''] as $name => $file) {
    putenv("$name=$folder/$file");
}
Scope\Adapters\install();
$spans = new InMemoryExporter();
Co::set(['hook_flags' => 0]);
Co\run(function () use ($argv, $spans) {
    $shared = $argv[1] === 'instances' ? null : boot($spans);
    Co::join(array_map(fn ($name) => go(function () use ($argv, $spans, $shared, $name) {
        $instance = $shared === null ? new Scope\Instance() : null;
        [$registration, $twig] = $shared ?? $instance->run(fn () => boot($spans));
        $argv[1] === 'scopes'
            ? (new Scope())->run(work(...), $name, $twig)
            : Scope\serve(fn () => work($name, $twig), [], new SilentExchange(), $instance);
        $instance?->run($registration->detach(...));
    }), ['a', 'b']));
    ($shared[0] ?? null)?->detach();
});
(new Illuminate\Filesystem\Filesystem())->deleteDirectory($folder);

$names = [];
foreach ($spans->getSpans() as $span) {
    $names[$span->getSpanId()] = $span->getName();
}
foreach ($spans->getSpans() as $span) {
    echo $names[$span->getParentSpanId()] ?? '', ' > ', $span->getName(), "\n";
}

<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope;
use Scope\Adapters\Twig\ImportsExtension;
use Twig\Environment;
use Twig\Loader\ArrayLoader;
use Twig\TwigFunction;

#[RunTestsInSeparateProcesses]
final class TemplatesTest extends LibraryTestCase
{
    #[DataProvider('loops')]
    public function testTwigRendersInParallelInOneRequest(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $twig = new Environment(new ArrayLoader(['part' => '<{{ name }}{{ wait(name, seconds) }}{{ name }}>']));
        $twig->addFunction(new TwigFunction('wait', function (string $name, float $seconds) {
            echo " $name waits";
            $this->pause($seconds);
            echo ' and goes on ';
        }));
        $bodies = $this->inRequests(['a', 'b'], function (string $request) use ($twig) {
            $render = fn ($part, $seconds) => $this->spawn(fn () => $twig->render('part', ['name' => "$request$part", 'seconds' => $seconds]));
            [$first, $second] = [$render(1, 0.001), $render(2, 0.002)];
            echo $first(), $second();
        });
        $page = fn ($name) => "<{$name}1 {$name}1 waits and goes on {$name}1><{$name}2 {$name}2 waits and goes on {$name}2>";
        $this->assertSame(['a' => $page('a'), 'b' => $page('b')], $bodies);
    }

    #[DataProvider('loops')]
    public function testARenderThatFailsClosesItsOwnBuffersAndNoOthers(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $twig = new Environment(new ArrayLoader(['part' => '{% set text %}lost{{ fail() }}{% endset %}']));
        $twig->addFunction(new TwigFunction('fail', function () use (&$gates) {
            $gate = count($gates);
            for ($gates[] = false; !$gates[$gate];) {
                $this->pause();
            }
            throw new \Exception();
        }));
        $bodies = $this->inRequests(['a'], function () use ($twig, &$gates) {
            [$gates, $level] = [[], ob_get_level()];
            foreach ([ob_start(...), ob_end_flush(...)] as $gate => $change) {
                $task = $this->spawn(function () use ($twig) {
                    try {
                        $twig->render('part');
                    } catch (\Exception) {
                        echo 'failed';
                    }
                });
                while (!isset($gates[$gate])) {
                    $this->pause();
                }
                $change();
                echo '(';
                $gates[$gate] = true;
                $task();
                echo ob_get_level() - $level, ')';
            }
        });
        $this->assertSame(['a' => '(failed1)(failed0)'], $bodies);
    }

    public static function twigModes(): array
    {
        return ['Revolt' => [true, false], 'Revolt, yield' => [true, true], 'ReactPHP' => [false, false], 'ReactPHP, yield' => [false, true]];
    }

    #[DataProvider('twigModes')]
    public function testTwigsBlocksMacrosAndCapturesStayWithTheirRender(bool $onRevolt, bool $useYield): void
    {
        $this->install($onRevolt);
        $templates = new ArrayLoader([
            'wide' => 'wide[{% block body %}{{ wait() }}wide base{% endblock %}{{ wait() }}{{ block("title") }}]',
            'narrow' => 'narrow[{% block body %}{{ wait() }}narrow base{% endblock %}{{ wait() }}{{ block("title") }}]',
            'macros' => '{% macro tag(name) %}<{{ wait() }}{{ name }}>{% endmacro %}',
            'page' => '{% extends layout %}{% import "macros" as m %}{% block title %}{{ name }}{% endblock %}
                {% block body %}{{ wait() }}{{ parent() }} {{ m.tag(name) }}{% set kept %}{{ name }}{{ wait() }}{% endset %}
                {% apply upper %}{{ kept }}{{ wait() }}{{ name }}{% endapply %}
                {% for n in 1..name|length %}{{ wait() }}{{ loop.revindex }}{% endfor %}
                {% embed layout %}{% block title %}{{ wait() }}in {{ name }}{% endblock %}{% endembed %}{{ include("tail") }}{% endblock %}',
            'tail' => '{{ wait() }}{{ name }}',
        ]);
        $twig = new Environment($templates, ['use_yield' => $useYield]);
        mt_srand(14);
        $waits = false;
        $twig->addFunction(new TwigFunction('wait', function () use (&$waits) {
            $waits && $this->pause(mt_rand(0, 2) / 1000);
        }));
        $layouts = ['ada' => 'wide', 'bobby' => 'narrow', 'cy' => 'wide'];
        $renders = array_map(fn ($name, $layout) => fn () => $twig->render('page', ['name' => $name, 'layout' => $layout]), array_keys($layouts), $layouts);
        $expected = implode(array_map(fn ($render) => $render(), $renders));
        $this->assertStringContainsString('BOBBYBOBBY', $expected);
        $waits = true;
        $bodies = $this->inRequests(['a', 'b'], function () use ($renders) {
            foreach (array_map($this->spawn(...), $renders) as $task) {
                echo $task();
            }
        });
        $this->assertSame(['a' => $expected, 'b' => $expected], $bodies);
    }

    #[DataProvider('twigModes')]
    public function testEachRenderUsesTheMacrosThatItImported(bool $onRevolt, bool $useYield): void
    {
        $this->install($onRevolt);
        $themes = ['a1', 'a2', 'b1', 'b2'];
        $pages = [
            'child' => '{% extends "base" %}{% import theme as m %}{% block body %}{{ m.logo() }}{% endblock %}',
            'from' => '{% from theme import logo %}{{ wait() }}{% block body %}{{ logo() }}{% endblock %}',
            'macro' => '{% import theme as m %}{% macro head() %}{{ m.logo() }}{% endmacro %}{{ wait() }}{{ _self.head() }}',
            'choice' => implode(array_map(fn ($name) => "{% if theme == '$name' %}{% import '$name' as m %}{% endif %}", $themes))
                . '{{ wait() }}{% block body %}{{ m.logo() }}{% endblock %}',
            'embed' => '{% embed "base" %}{% import theme as m %}{% block body %}{{ m.logo() }}{% endblock %}{% endembed %}',
        ];
        $templates = array_combine($themes, array_map(fn ($name) => "{% macro logo() %}$name{% endmacro %}", $themes));
        $templates['base'] = '{{ wait() }}{% block body %}{% endblock %}';
        $twig = new Environment(new ArrayLoader($pages + $templates), ['use_yield' => $useYield]);
        $twig->addExtension(new ImportsExtension());
        $twig->addFunction(new TwigFunction('wait', $this->pause(...)));
        $bodies = $this->inRequests(['a', 'b'], function (string $request) use ($twig, $pages) {
            foreach (array_keys($pages) as $page) {
                $render = fn (int $part) => $this->spawn(fn () => $twig->render($page, ['theme' => "$request$part"]));
                [$first, $second] = [$render(1), $render(2)];
                echo $first(), $second();
            }
        });
        $this->assertSame(['a' => str_repeat('a1a2', 5), 'b' => str_repeat('b1b2', 5)], $bodies);
    }

    public function testABlockThatATaskRendersUsesItsRequestsImports(): void
    {
        $this->install();
        $twig = new Environment(new ArrayLoader([
            'a' => '{% macro logo() %}a{% endmacro %}',
            'b' => '{% macro logo() %}b{% endmacro %}',
            'page' => '{% import theme as m %}{{ later() }}{% if false %}{% block head %}{{ m.logo() }}{% endblock %}{% endif %}',
        ]));
        $twig->addExtension(new ImportsExtension());
        $twig->addFunction(new TwigFunction('later', fn () => $this->spawn(fn () => $twig->load('page')->renderBlock('head'))()));
        $bodies = $this->inRequests(['a', 'b'], fn ($name) => print($twig->render('page', ['theme' => $name])));
        $this->assertSame(['a' => 'a', 'b' => 'b'], $bodies);
    }

    #[DataProvider('loops')]
    public function testACaptureOnMainGetsNothingOfTheLoopsOtherCallbacks(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->expectOutputString('timer');
        $this->later(0, fn () => print('timer'));
        $this->assertSame('ab', Scope\capture(fn () => [print('a'), $this->pause(), print('b')]));
    }
}

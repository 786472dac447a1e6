<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope;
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
    public function testACaptureOnMainGetsNothingOfTheLoopsOtherCallbacks(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->expectOutputString('timer');
        $this->later(0, fn () => print('timer'));
        $this->assertSame('ab', Scope\capture(fn () => [print('a'), $this->pause(), print('b')]));
    }
}

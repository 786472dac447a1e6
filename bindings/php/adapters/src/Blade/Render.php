<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

/**
 * One fiber's use of the view factory, until its outermost view is done.
 *
 * @internal
 */
final class Render
{
    /** The properties in which Illuminate\View\Factory keeps the state of a render. */
    public const BLANK = [
        'renderCount' => 0,
        'renderedOnce' => [],
        'sections' => [],
        'sectionStack' => [],
        'pushes' => [],
        'prepends' => [],
        'pushStack' => [],
        'componentStack' => [],
        'componentData' => [],
        'currentComponentData' => [],
        'slots' => [],
        'slotStack' => [],
        'loopsStack' => [],
        'fragments' => [],
        'fragmentStack' => [],
        'translationReplacements' => [],
    ];

    /** A stack has a text for each depth of view. This stands for the depth of what was inherited. */
    private const INHERITED = -1;

    /** @var array<string, mixed> up to date only while the factory is split */
    public array $values = self::BLANK;

    /** Unlike renderCount, it outlasts an exception that a view catches. */
    public int $depth = 0;

    public bool $isOver = false;

    /** @var string|array<string>|null */
    public string|array|null $mailViews = null;

    /** Set if this is a part of another fiber's render. */
    private ?Inheritance $partOf = null;

    public static function from(Inheritance $inheritance): self
    {
        $render = new self();
        $render->partOf = $inheritance->depth > 0 ? $inheritance : null;
        $render->mailViews = $inheritance->parent->mailViews;
        $render->values = [
            'renderCount' => 0,
            'pushes' => array_map(self::inheritStack(...), $inheritance->values['pushes']),
            'prepends' => array_map(
                static fn (array $texts): array => self::inheritStack(array_reverse($texts)),
                $inheritance->values['prepends'],
            ),
        ] + $inheritance->values;
        return $render;
    }

    /** What is to appear once does so once in the whole page. */
    public function shareOnce(): void
    {
        if ($this->partOf !== null) {
            $this->values['renderedOnce'] = &$this->partOf->parent->values['renderedOnce'];
        }
    }

    /** Leaves to the enclosing render what an included view would. */
    public function passToParent(): void
    {
        if ($this->partOf === null) {
            return;
        }
        $parent = &$this->partOf->parent->values;
        foreach (['pushes', 'prepends'] as $kind) {
            foreach ($this->values[$kind] as $stack => $texts) {
                unset($texts[self::INHERITED]);
                foreach ($texts as $depth => $text) {
                    $depth += $this->partOf->depth;
                    $earlier = $parent[$kind][$stack][$depth] ?? '';
                    $parent[$kind][$stack][$depth] = $kind === 'pushes' ? $earlier . $text : $text . $earlier;
                }
            }
        }
        foreach (['sections', 'fragments'] as $kind) {
            foreach ($this->values[$kind] as $name => $text) {
                if (($parent[$kind][$name] ?? null) === ($this->partOf->values[$kind][$name] ?? null)) {
                    $parent[$kind][$name] = $text;
                }
            }
        }
    }

    /**
     * @param array<string> $texts
     * @return array<int, string>
     */
    private static function inheritStack(array $texts): array
    {
        return [self::INHERITED => implode($texts)];
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Illuminate\View\Factory;
use Scope\Adapters\Runner;
use WeakMap;

/**
 * Laravel's view factory, with the sections, stacks, components and loops of each fiber kept apart.
 *
 * While one fiber renders, its state is in the inherited properties. When a second begins, the factory is
 * split: those properties are unset, and the magic methods lead to the running fiber's values.
 */
class FiberFactory extends Factory
{
    /** @var WeakMap<object, Render>|null by runner */
    private ?WeakMap $renders = null;

    /** Whose values the properties hold. If its fiber has died, they are left over. */
    private ?Render $sole = null;

    private bool $isSplit = false;

    /** @var string|array<string>|null what the finder has for the namespace "mail" */
    private string|array|null $mailViews = null;

    /** Takes over all that $stock has been given. */
    public static function replacing(Factory $stock): self
    {
        $factory = new self($stock->engines, $stock->finder, $stock->events);
        foreach (get_object_vars($stock) as $name => $value) {
            $factory->$name = $value;
        }
        $factory->share('__env', $factory);
        return $factory;
    }

    public function incrementRender()
    {
        $render = $this->renders[Runner::current()] ?? $this->begin();
        $render->depth++;
        $this->renderCount++;
    }

    /** Unless the factory is split, only one fiber can be at the end of a view. */
    public function decrementRender()
    {
        $render = $this->sole ?? $this->own();
        $render->depth--;
        $this->renderCount--;
    }

    public function flushStateIfDoneRendering()
    {
        if (($this->sole ?? $this->own())->depth <= 0) {
            $this->flushState();
        }
    }

    /** View::render() also calls it in place of decrementRender(), for each view that an exception leaves. */
    public function flushState()
    {
        $render = $this->own();
        --$render->depth > 0 ? parent::flushState() : $this->finish($render);
    }

    // Controllers call these three before they render.

    public function startSection($section, $content = null)
    {
        $this->own();
        parent::startSection($section, $content);
    }

    public function startPush($section, $content = '')
    {
        $this->own();
        parent::startPush($section, $content);
    }

    public function startPrepend($section, $content = '')
    {
        $this->own();
        parent::startPrepend($section, $content);
    }

    /**
     * Before each render of a mail, Markdown points "mail" to its components for HTML or to those for text.
     *
     * @param string|array<string> $hints
     */
    public function replaceNamespace($namespace, $hints)
    {
        if ($namespace === 'mail') {
            $this->mailViews = $this->own()->mailViews = $hints;
        }
        return parent::replaceNamespace($namespace, $hints);
    }

    public function exists($view)
    {
        if ($this->isSplit) {
            $this->restoreMailViews();
        }
        return parent::exists($view);
    }

    /**
     * What a fiber or callback starts from, if the running code makes one now.
     *
     * @internal
     */
    public function bequeath(): Inheritance
    {
        return new Inheritance($this, $this->own(), $this->ownValues());
    }

    public function &__get(string $name): mixed
    {
        if (!isset(Render::BLANK[$name])) {
            throw new \Error(sprintf('Cannot access property %s::$%s', static::class, $name));
        }
        return $this->own()->values[$name];
    }

    public function __set(string $name, mixed $value): void
    {
        if ($this->isSplit && isset(Render::BLANK[$name])) {
            $this->own()->values[$name] = $value;
        } else {
            $this->$name = $value;
        }
    }

    public function __isset(string $name): bool
    {
        return isset(Render::BLANK[$name]);
    }

    public function __clone()
    {
        $values = $this->isSplit ? $this->renders[Runner::current()]->values ?? Render::BLANK : [];
        $this->renders = null;
        $this->join($values);
    }

    /** make() calls it just before it asks the finder. */
    protected function normalizeName($name)
    {
        if ($this->isSplit) {
            $this->restoreMailViews();
        }
        return $this->normalizedNameCache[$name] ?? parent::normalizeName($name);
    }

    private function own(): Render
    {
        return $this->renders[Runner::current()] ?? $this->begin();
    }

    private function begin(): Render
    {
        $renders = $this->renders ??= new WeakMap();
        $render = Lineage::begin($this);
        if (\count($renders) > 0 || $render->values !== Render::BLANK) {
            $this->split();
            $render->shareOnce();
        } elseif (!$this->isSplit) {
            if ($this->sole !== null) {
                $this->join(Render::BLANK);
            }
            $this->sole = $render;
        }
        return $renders[Runner::current()] = $render;
    }

    private function finish(Render $render): void
    {
        if ($this->isSplit) {
            // Markdown goes on to look for its theme.
            $this->restoreMailViews();
            $render->passToParent();
        } else {
            parent::flushState();
            // That leaves the loops which an exception has cut short.
            $this->loopsStack = [];
            $this->sole = null;
        }
        $render->isOver = true;
        Lineage::end($this);
        unset($this->renders[Runner::current()]);
        if ($this->isSplit && $this->renders?->count() === 0) {
            $this->join(Render::BLANK);
        }
    }

    private function split(): void
    {
        if ($this->isSplit) {
            return;
        }
        if ($this->sole !== null) {
            $this->sole->values = $this->ownValues();
        }
        foreach (array_keys(Render::BLANK) as $name) {
            unset($this->$name);
        }
        [$this->isSplit, $this->sole] = [true, null];
    }

    /** @param array<string, mixed> $values */
    private function join(array $values): void
    {
        [$this->isSplit, $this->sole] = [false, null];
        foreach ($values as $name => $value) {
            $this->$name = $value;
        }
    }

    /** @return array<string, mixed> */
    private function ownValues(): array
    {
        return $this->isSplit ? $this->own()->values : array_intersect_key(get_object_vars($this), Render::BLANK);
    }

    private function restoreMailViews(): void
    {
        $hints = $this->renders[Runner::current()]->mailViews ?? $this->mailViews;
        if ($hints !== null && $hints !== $this->mailViews) {
            $this->finder->replaceNamespace('mail', $this->mailViews = $hints);
            $this->finder->flush();
        }
    }
}

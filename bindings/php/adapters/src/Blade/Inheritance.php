<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Scope;
use Scope\Adapters\Enclosing;
use WeakReference;

/**
 * A render as it was when its fiber made another fiber, or a loop callback.
 *
 * @internal
 */
final class Inheritance
{
    /** 0 if sections or stacks were only being prepared. */
    public readonly int $depth;

    public readonly ?string $echoFormat;

    /** @var WeakReference<Scope> */
    private readonly WeakReference $request;

    /** @param array<string, mixed> $values */
    public function __construct(
        private readonly FiberFactory $factory,
        public readonly Render $parent,
        public readonly array $values,
    ) {
        $this->depth = $parent->depth;
        $this->echoFormat = Lineage::echoFormat();
        $this->request = WeakReference::create(self::request());
    }

    public function appliesTo(FiberFactory $factory): bool
    {
        return $factory === $this->factory && !$this->parent->isOver && $this->request->get() === self::request();
    }

    private static function request(): Scope
    {
        return Enclosing::request() ?? Scope::getRootScope();
    }
}

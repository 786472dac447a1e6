<?php

declare(strict_types=1);

namespace Scope\Adapters\Twig;

use Twig\Attribute\YieldReady;
use Twig\Compiler;
use Twig\Node\Node;

/**
 * A part of a template, with a call of Imports. Compiled code has its imports in the variable $macros.
 *
 * @internal
 */
#[YieldReady]
final class ImportsNode extends Node
{
    private function __construct(Node $part, private readonly string $before, private readonly string $after)
    {
        parent::__construct(['part' => $part], [], $part->getTemplateLine());
    }

    public static function keepingAfter(Node $import): self
    {
        return new self($import, '', '\\' . Imports::class . "::keep(\$this, \$macros);\n");
    }

    public static function restoringBefore(Node $body): self
    {
        return new self($body, '$macros = \\' . Imports::class . "::of(\$this) ?? \$macros;\n", '');
    }

    public function compile(Compiler $compiler): void
    {
        $compiler->raw($this->before)->subcompile($this->getNode('part'))->raw($this->after);
    }
}

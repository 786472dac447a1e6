<?php

declare(strict_types=1);

namespace Scope\Adapters\Twig;

use Twig\Environment;
use Twig\Extension\AbstractExtension;
use Twig\Node\ImportNode;
use Twig\Node\ModuleNode;
use Twig\Node\Node;
use Twig\NodeVisitor\NodeVisitorInterface;

/**
 * Twig keeps what a template imports outside its blocks in the template's one object, where a render that
 * overlaps finds it. This gives the blocks and macros of each render what that render imported.
 */
final class ImportsExtension extends AbstractExtension implements NodeVisitorInterface
{
    public function getNodeVisitors(): array
    {
        return [$this];
    }

    public function enterNode(Node $node, Environment $env): Node
    {
        return $node;
    }

    public function leaveNode(Node $node, Environment $env): Node
    {
        if ($node instanceof ModuleNode && self::keepImports($node->getNode('body'))) {
            self::restoreImports($node->getNode('blocks'));
            self::restoreImports($node->getNode('macros'));
        }
        return $node;
    }

    /** After the visitors that judge a template by its nodes. */
    public function getPriority(): int
    {
        return 10;
    }

    /** Returns whether there are any. */
    private static function keepImports(Node $parent): bool
    {
        $hasAny = false;
        foreach ($parent as $name => $node) {
            if ($node instanceof ImportNode) {
                $parent->setNode((string) $name, ImportsNode::keepingAfter($node));
            }
            $hasAny = $node instanceof ImportNode || self::keepImports($node) || $hasAny;
        }
        return $hasAny;
    }

    /** Each definition is inside a node or two that have no body of their own. */
    private static function restoreImports(Node $definitions): void
    {
        foreach ($definitions as $node) {
            $node->hasNode('body')
                ? $node->setNode('body', ImportsNode::restoringBefore($node->getNode('body')))
                : self::restoreImports($node);
        }
    }
}

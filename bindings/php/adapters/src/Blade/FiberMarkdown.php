<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Illuminate\Mail\Markdown;

/**
 * Each mail sets its theme on the one Markdown object, which reads that only after it has rendered the body.
 *
 * @internal
 */
final class FiberMarkdown extends Markdown
{
    public static function replacing(Markdown $stock): self
    {
        return new self($stock->view, [
            'theme' => $stock->theme,
            'paths' => $stock->componentPaths,
            'extensions' => get_class_vars(self::class)['extensions'] ?? [],
        ]);
    }

    /** @param array<string, mixed> $data */
    public function render($view, array $data = [], $inliner = null)
    {
        return (clone $this)->renderAlone($view, $data, $inliner);
    }

    private function renderAlone(mixed ...$args): mixed
    {
        return parent::render(...$args);
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Illuminate\View\Engines\CompilerEngine;
use Illuminate\View\ViewException;

/**
 * Blade's engine takes the view that began last for the one that ends or fails, and names it in the error.
 * This one moves the right view to that place first.
 *
 * @internal
 */
final class FiberEngine extends CompilerEngine
{
    /** @param array<string, mixed> $data */
    protected function evaluatePath($path, $data)
    {
        $view = $this->lastCompiled[\array_key_last($this->lastCompiled)];
        $level = \ob_get_level();
        \ob_start();
        try {
            $this->files->getRequire($path, $data);
        } catch (\Throwable $error) {
            // Otherwise the inner view that failed is there, and stays.
            if (!$error instanceof ViewException) {
                $this->makeLast($view);
            }
            $this->handleViewException($error, $level);
        }
        if ($this->lastCompiled[\array_key_last($this->lastCompiled)] !== $view) {
            $this->makeLast($view);
        }
        return \ltrim((string) \ob_get_clean());
    }

    private function makeLast(string $view): void
    {
        $place = array_search($view, $this->lastCompiled, true);
        if ($place !== false) {
            unset($this->lastCompiled[$place]);
        }
        $this->lastCompiled[] = $view;
    }
}

<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Illuminate\Support\EncodedHtmlString;
use Illuminate\View\Compilers\BladeCompiler;

/**
 * Markdown changes what {{ }} means for as long as it renders a mail. Here that concerns the mail's fiber alone.
 *
 * @internal
 */
final class FiberCompiler extends BladeCompiler
{
    private int $mailCount = 0;

    /** @var callable|null how the mails in progress escape Markdown, if they do */
    private mixed $mailEncoder = null;

    /** Takes over all that $stock has been given. */
    public static function replacing(BladeCompiler $stock): self
    {
        $compiler = new self($stock->files, $stock->cachePath);
        foreach (get_object_vars($stock) as $name => $value) {
            $compiler->$name = $value;
        }
        return $compiler;
    }

    public function usingEchoFormat($format, callable $callback)
    {
        $this->mailCount++;
        try {
            return Lineage::withEchoFormat($format, $callback);
        } finally {
            // Markdown has just removed the encoder, which is static.
            if (--$this->mailCount === 0) {
                $this->mailEncoder = null;
            } elseif ($this->mailEncoder !== null) {
                EncodedHtmlString::encodeUsing($this->mailEncoder);
            }
        }
    }

    /** The engine calls it before each view. */
    public function getCompiledPath($path)
    {
        $format = $this->mailCount === 0 ? null : Lineage::echoFormat();
        if ($format === null) {
            return parent::getCompiledPath($path);
        }
        $this->mailEncoder ??= (new \ReflectionProperty(EncodedHtmlString::class, 'encodeUsingFactory'))->getValue();
        return parent::usingEchoFormat($format, fn () => parent::getCompiledPath($path));
    }

    public function compileString($value)
    {
        $format = Lineage::echoFormat();
        return $format === null
            ? parent::compileString($value)
            : parent::usingEchoFormat($format, fn () => parent::compileString($value));
    }
}

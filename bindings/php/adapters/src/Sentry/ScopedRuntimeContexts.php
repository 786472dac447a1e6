<?php

declare(strict_types=1);

namespace Scope\Adapters\Sentry;

use Scope;
use Scope\Adapters\Enclosing;
use Scope\Adapters\Ending;
use Scope\Adapters\PerScope;
use Sentry\SentrySdk;
use Sentry\State\Hub;
use Sentry\State\RuntimeContext;
use Sentry\State\RuntimeContextStorageInterface;

/** Gives each scope a Sentry hub of its own, which starts as a copy of the one that the application set up. */
final class ScopedRuntimeContexts implements RuntimeContextStorageInterface
{
    private static ?self $installed = null;

    /** @var PerScope<ContextHolder> */
    private readonly PerScope $holders;

    private function __construct()
    {
        $this->holders = new PerScope(self::begin(...));
    }

    public static function install(): void
    {
        if (self::$installed === null) {
            SentrySdk::setRuntimeContextStorage(self::$installed = new self());
        }
    }

    public function get(): ?RuntimeContext
    {
        $own = $this->holders->get();
        if ($own->context === null && !$own->isStarting) {
            // Both ask for the context first, and must find none.
            $own->isStarting = true;
            try {
                Scope::getCurrent() === Enclosing::boot() ? self::wrapBootHub() : SentrySdk::startContext();
            } finally {
                $own->isStarting = false;
            }
        }
        return $own->context;
    }

    public function set(RuntimeContext $runtimeContext): void
    {
        $this->holders->get()->context = $runtimeContext;
    }

    public function remove(): ?RuntimeContext
    {
        $own = $this->holders->get();
        [$context, $own->context] = [$own->context, null];
        return $context;
    }

    private static function wrapBootHub(): void
    {
        $hub = SentrySdk::getCurrentHub();
        if ($hub::class === Hub::class) {
            SentrySdk::setCurrentHub(new BootHub($hub));
        }
    }

    private static function begin(): ContextHolder
    {
        if (Scope::getCurrent() !== Enclosing::boot()) {
            Ending::ofRequest(FatalError::report(...));
            // Only a flush, so that a fiber which outlives its request keeps the request's user and tags.
            Ending::ofRequest(SentrySdk::flush(...), isLast: true);
            Ending::ofScope(SentrySdk::endContext(...), isLast: true);
        }
        return new ContextHolder();
    }
}

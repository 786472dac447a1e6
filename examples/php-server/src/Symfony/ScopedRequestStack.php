<?php

declare(strict_types=1);

namespace Example\Symfony;

use Closure;
use Example\Host;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\HttpFoundation\Session\SessionInterface;

/** One object for the services to hold, and behind it a stack for each request. */
final class ScopedRequestStack extends RequestStack
{
    /** @var Closure(): RequestStack */
    private readonly Closure $stack;

    public function __construct()
    {
        $this->stack = Host::perRequest(static fn () => new RequestStack());
    }

    public function push(Request $request): void
    {
        ($this->stack)()->push($request);
    }

    public function pop(): ?Request
    {
        return ($this->stack)()->pop();
    }

    public function getCurrentRequest(): ?Request
    {
        return ($this->stack)()->getCurrentRequest();
    }

    public function getMainRequest(): ?Request
    {
        return ($this->stack)()->getMainRequest();
    }

    public function getParentRequest(): ?Request
    {
        return ($this->stack)()->getParentRequest();
    }

    public function getSession(): SessionInterface
    {
        return ($this->stack)()->getSession();
    }
}

<?php

declare(strict_types=1);

namespace Example\Symfony;

use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\HttpFoundation\Session\SessionInterface;

/** One object for the services to hold, and behind it a stack for each request. */
final class ScopedRequestStack extends RequestStack
{
    /** @var PerRequest<RequestStack> */
    private readonly PerRequest $stack;

    public function __construct()
    {
        $this->stack = new PerRequest(static fn () => new RequestStack());
    }

    public function push(Request $request): void
    {
        $this->stack->get()->push($request);
    }

    public function pop(): ?Request
    {
        return $this->stack->get()->pop();
    }

    public function getCurrentRequest(): ?Request
    {
        return $this->stack->get()->getCurrentRequest();
    }

    public function getMainRequest(): ?Request
    {
        return $this->stack->get()->getMainRequest();
    }

    public function getParentRequest(): ?Request
    {
        return $this->stack->get()->getParentRequest();
    }

    public function getSession(): SessionInterface
    {
        return $this->stack->get()->getSession();
    }
}

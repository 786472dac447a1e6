<?php

declare(strict_types=1);

namespace Scope\Adapters\Guzzle;

use GuzzleHttp\Promise\Is;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\PromiseInterface;
use GuzzleHttp\Promise\TaskQueueInterface;

/**
 * A promise queues its callbacks in the scope that settles it, and a shared CurlMultiHandler settles
 * every transfer in whichever scope is waiting. This one is settled only from its owner's queue.
 *
 * @internal
 */
final class OwnTransfer
{
    private readonly Promise $own;

    private function __construct(private readonly PromiseInterface $transfer)
    {
        $this->own = new Promise($this->settle(...), $transfer->cancel(...));
    }

    public static function of(mixed $transfer, TaskQueueInterface $owner): mixed
    {
        if (!$transfer instanceof PromiseInterface || !Is::pending($transfer)) {
            return $transfer;
        }
        $relay = new self($transfer);
        $tell = static fn () => $owner->add($relay->settle(...));
        $transfer->then($tell, $tell);
        return $relay->own;
    }

    private function settle(): void
    {
        try {
            [$settle, $outcome] = [$this->own->resolve(...), $this->transfer->wait()];
        } catch (\Throwable $outcome) {
            $settle = $this->own->reject(...);
        }
        // The wait runs the owner's queue, and so perhaps this again.
        if (Is::pending($this->own)) {
            $settle($outcome);
        }
    }
}

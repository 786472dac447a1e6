<?php

declare(strict_types=1);

namespace Scope\Adapters\Sentry;

use Scope;
use Scope\Adapters\Enclosing;
use Sentry\Attachment\Attachment;
use Sentry\Breadcrumb;
use Sentry\CheckInStatus;
use Sentry\ClientInterface;
use Sentry\Event;
use Sentry\EventHint;
use Sentry\EventId;
use Sentry\Integration\IntegrationInterface;
use Sentry\MonitorConfig;
use Sentry\SentrySdk;
use Sentry\Severity;
use Sentry\State\Hub;
use Sentry\State\HubInterface;
use Sentry\State\Scope as SentryScope;
use Sentry\Tracing\Span;
use Sentry\Tracing\Transaction;
use Sentry\Tracing\TransactionContext;

/**
 * The hub as the application gets it while it is set up. Services such as Sentry's Monolog handlers keep that,
 * so in any other scope it stands for that scope's hub. Sentry copies the tags only of a Hub.
 *
 * @internal
 */
final class BootHub extends Hub
{
    public function __construct(private readonly HubInterface $own)
    {
        parent::__construct();
    }

    public function getClient(): ?ClientInterface
    {
        return $this->target()->getClient();
    }

    public function getLastEventId(): ?EventId
    {
        return $this->target()->getLastEventId();
    }

    public function pushScope(): SentryScope
    {
        return $this->target()->pushScope();
    }

    public function popScope(): bool
    {
        return $this->target()->popScope();
    }

    public function withScope(callable $callback): mixed
    {
        return $this->target()->withScope($callback);
    }

    public function configureScope(callable $callback): void
    {
        $this->target()->configureScope($callback);
    }

    public function bindClient(ClientInterface $client): void
    {
        $this->target()->bindClient($client);
    }

    public function captureMessage(string $message, ?Severity $level = null, ?EventHint $hint = null): ?EventId
    {
        return $this->target()->captureMessage($message, $level, $hint);
    }

    public function captureException(\Throwable $exception, ?EventHint $hint = null): ?EventId
    {
        return $this->target()->captureException($exception, $hint);
    }

    public function captureEvent(Event $event, ?EventHint $hint = null): ?EventId
    {
        return $this->target()->captureEvent($event, $hint);
    }

    public function captureLastError(?EventHint $hint = null): ?EventId
    {
        return $this->target()->captureLastError($hint);
    }

    public function captureCheckIn(
        string $slug,
        CheckInStatus $status,
        mixed $duration = null,
        ?MonitorConfig $monitorConfig = null,
        ?string $checkInId = null,
    ): ?string {
        return $this->target()->captureCheckIn($slug, $status, $duration, $monitorConfig, $checkInId);
    }

    public function addBreadcrumb(Breadcrumb $breadcrumb): bool
    {
        return $this->target()->addBreadcrumb($breadcrumb);
    }

    public function addAttachment(Attachment $attachment): bool
    {
        $hub = $this->target();
        return $hub instanceof Hub && $hub->addAttachment($attachment);
    }

    public function getIntegration(string $className): ?IntegrationInterface
    {
        return $this->target()->getIntegration($className);
    }

    public function startTransaction(TransactionContext $context, array $customSamplingContext = []): Transaction
    {
        return $this->target()->startTransaction($context, $customSamplingContext);
    }

    public function getTransaction(): ?Transaction
    {
        return $this->target()->getTransaction();
    }

    public function setSpan(?Span $span): HubInterface
    {
        return $this->target()->setSpan($span);
    }

    public function getSpan(): ?Span
    {
        return $this->target()->getSpan();
    }

    private function target(): HubInterface
    {
        // While a scope's hub is being made as a copy of this one, this is the current one.
        $hub = Scope::getCurrent() === Enclosing::boot() ? $this : SentrySdk::getCurrentHub();
        return $hub === $this ? $this->own : $hub;
    }
}

<?php

declare(strict_types=1);

namespace Example\Symfony;

use Example\Host;
use Monolog\Handler\StreamHandler;
use Monolog\Level;
use Monolog\Logger;
use Monolog\LogRecord;
use PDO;
use Symfony\Component\EventDispatcher\EventDispatcher;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\HttpFoundation\Session\Session;
use Symfony\Component\HttpKernel\Controller\ControllerResolverInterface;
use Symfony\Component\HttpKernel\Event\ResponseEvent;
use Symfony\Component\HttpKernel\EventListener\ErrorListener;
use Symfony\Component\HttpKernel\EventListener\ResponseListener;
use Symfony\Component\HttpKernel\EventListener\RouterListener;
use Symfony\Component\HttpKernel\HttpKernel;
use Symfony\Component\HttpKernel\KernelEvents;
use Symfony\Component\Routing\Generator\CompiledUrlGenerator;
use Symfony\Component\Routing\Matcher\CompiledUrlMatcher;
use Symfony\Component\Routing\RequestContext;
use Twig\Environment;
use Twig\Loader\FilesystemLoader;
use Twig\TwigFunction;

/** The constructor boots the services, once. Those that hold a request's state are built for each request. */
final class Application implements ControllerResolverInterface
{
    private readonly HttpKernel $kernel;
    private readonly Controller $controller;

    public function __construct()
    {
        $requests = new ScopedRequestStack();
        $requestId = Host::perRequest(static fn () => bin2hex(random_bytes(8)));
        $dsn = Setup::databaseDsn();
        $database = Host::perRequest(static fn () => new PDO($dsn));

        $logger = new Logger('app', [new StreamHandler(Host::dataPath('symfony.log'), Level::Info)]);
        $logger->pushProcessor(static fn (LogRecord $record) => $record->with(extra: ['id' => $requestId()]));

        // The matcher's context is filled and read with no suspension in between, so it can be shared.
        $matcher = new CompiledUrlMatcher(Setup::matcherRoutes(), new RequestContext());
        $events = new EventDispatcher();
        $events->addSubscriber(new RouterListener($matcher, $requests, debug: false));
        $events->addSubscriber(new ResponseListener('UTF-8'));
        $events->addSubscriber(new ErrorListener('error', $logger));
        $events->addListener(KernelEvents::RESPONSE, static function (ResponseEvent $event) use ($requestId): void {
            $event->getResponse()->headers->set('X-Request-Id', $requestId());
        });

        $this->controller = new Controller($requests, $database, self::twig($requests), $logger);
        $this->kernel = new HttpKernel($events, $this, $requests, handleAllThrowables: true);
    }

    public function run(): void
    {
        $request = Request::createFromGlobals();
        $request->setSessionFactory(static fn () => new Session());
        $response = $this->kernel->handle($request);
        $response->send();
        $this->kernel->terminate($request, $response);
    }

    public function getController(Request $request): callable|false
    {
        return match ($request->attributes->get('_controller')) {
            'books' => $this->controller->books(...),
            'visits' => $this->controller->visits(...),
            'error' => $this->controller->error(...),
            default => false,
        };
    }

    private static function twig(RequestStack $requests): Environment
    {
        $routes = Setup::generatorRoutes();
        $urls = Host::perRequest(static function () use ($routes, $requests): CompiledUrlGenerator {
            $request = $requests->getMainRequest() ?? throw new \LogicException('There is no request');
            return new CompiledUrlGenerator($routes, (new RequestContext())->fromRequest($request));
        });
        $twig = new Environment(new FilesystemLoader(__DIR__ . '/../../apps/symfony/templates'), [
            'cache' => Host::dataPath('twig'),
            // One check for each template and process, which php-fpm would pay for each request.
            'auto_reload' => Host::isLongLived(),
            'strict_variables' => true,
        ]);
        $twig->addFunction(new TwigFunction('url', static fn (string $route, array $parameters = []) => $urls()
            ->generate($route, $parameters, CompiledUrlGenerator::ABSOLUTE_URL)));
        return $twig;
    }
}

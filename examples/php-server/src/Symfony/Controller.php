<?php

declare(strict_types=1);

namespace Example\Symfony;

use Closure;
use Example\Host;
use PDO;
use Psr\Log\LoggerInterface;
use Symfony\Component\ErrorHandler\Exception\FlattenException;
use Symfony\Component\HttpFoundation\JsonResponse;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\HttpFoundation\Response;
use Twig\Environment;

/** One instance serves every request. */
final class Controller
{
    /** @param Closure(): PDO $database */
    public function __construct(
        private readonly RequestStack $requests,
        private readonly Closure $database,
        private readonly Environment $twig,
        private readonly LoggerInterface $logger,
    ) {
    }

    public function books(string $reader): Response
    {
        // On a shared connection, the next request's transaction would collide with this one.
        ($this->database)()->beginTransaction();
        Host::waitForIo();
        $query = ($this->database)()->prepare('SELECT title, year FROM books ORDER BY year');
        $query->execute();
        $books = $query->fetchAll(PDO::FETCH_ASSOC);
        ($this->database)()->commit();

        $this->logger->info('Listed the books', ['reader' => $reader]);
        return new Response($this->twig->render('books.html.twig', [
            'books' => $books,
            'request' => $this->requests->getCurrentRequest(),
        ]));
    }

    public function visits(string $reader): Response
    {
        $visits = $this->requests->getSession()->get('visits');
        Host::waitForIo();
        $visits = is_int($visits) ? $visits + 1 : 1;
        $this->requests->getSession()->set('visits', $visits);
        $answer = ['reader' => mb_scrub($reader), 'visits' => $visits];
        return $this->requests->getCurrentRequest()?->getPreferredFormat('json') === 'html'
            ? new Response($this->twig->render('visits.html.twig', $answer))
            : new JsonResponse($answer);
    }

    public function error(FlattenException $exception): Response
    {
        $page = $this->twig->render('error.html.twig', ['reason' => $exception->getStatusText()]);
        return new Response($page, $exception->getStatusCode());
    }
}

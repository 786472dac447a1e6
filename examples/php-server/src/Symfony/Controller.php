<?php

declare(strict_types=1);

namespace Example\Symfony;

use Example\Host;
use PDO;
use Psr\Log\LoggerInterface;
use Symfony\Component\HttpFoundation\JsonResponse;
use Symfony\Component\HttpFoundation\RequestStack;
use Symfony\Component\HttpFoundation\Response;
use Twig\Environment;

/** One instance serves every request. */
final class Controller
{
    /** @param PerRequest<PDO> $database */
    public function __construct(
        private readonly RequestStack $requests,
        private readonly PerRequest $database,
        private readonly Environment $twig,
        private readonly LoggerInterface $logger,
    ) {
    }

    public function books(string $reader): Response
    {
        // On a shared connection, the next request's transaction would collide with this one.
        $this->database->get()->beginTransaction();
        Host::waitForIo();
        $query = $this->database->get()->prepare('SELECT title, year FROM books ORDER BY year');
        $query->execute();
        $books = $query->fetchAll(PDO::FETCH_ASSOC);
        $this->database->get()->commit();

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
        return new JsonResponse(['reader' => mb_scrub($reader), 'visits' => $visits]);
    }
}

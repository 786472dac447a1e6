<?php

declare(strict_types=1);

namespace App\Controller;

use App\Entity\User;
use Doctrine\DBAL\Connection;
use React\EventLoop\Loop;
use React\Promise\Promise;
use Symfony\Bundle\FrameworkBundle\Controller\AbstractController;
use Symfony\Component\DependencyInjection\Attribute\Autowire;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Component\Security\Http\Attribute\CurrentUser;
use Symfony\Contracts\HttpClient\HttpClientInterface;

use function React\Async\await;

final class AccountController extends AbstractController
{
    /** As applications do keep the current tenant or user. */
    private static string $remembered = '';

    public function __construct(
        private readonly Connection $database,
        private readonly HttpClientInterface $http,
        #[Autowire(env: 'UPSTREAM_URL')] private readonly string $upstream,
    ) {
    }

    #[Route('/login')]
    public function login(): Response
    {
        return $this->render('login.html.twig');
    }

    #[Route('/account')]
    public function account(Request $request, #[CurrentUser] User $user): Response
    {
        self::$remembered = $user->name;
        $mark = $request->query->getString('mark');
        $visits = $request->getSession()->get('visits', 0) + 1;
        $request->getSession()->set('visits', $visits);

        $row = $this->database->fetchAssociative(
            'SELECT name, ? AS mark, SLEEP(?) FROM users WHERE id = ?',
            [$mark, (float) $request->query->get('query'), $user->id],
        );
        $query = ['text' => $mark, 'seconds' => (float) $request->query->get('call')];
        $called = $this->http->request('GET', $this->upstream, ['query' => $query])->getContent();
        $pause = (float) $request->query->get('pause');
        if ($pause > 0) {
            await(new Promise(static fn (callable $resolve) => Loop::addTimer($pause, $resolve)));
        }

        return $this->render('account.html.twig', [
            'row' => $row,
            'called' => $called,
            'remembered' => self::$remembered,
            'visits' => $visits,
        ]);
    }
}

<?php

declare(strict_types=1);

namespace App\Controller;

use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Contracts\Service\ResetInterface;

#[Route('/trials')]
final class TrialController implements ResetInterface
{
    private string $note = 'nothing';

    #[Route('/exception')]
    public function exception(): never
    {
        throw new \LogicException('a secret');
    }

    #[Route('/fatal')]
    public function fatal(): void
    {
        eval('class Twice { function a() {} function A() {} }');
    }

    #[Route('/loop')]
    public function loop(): never
    {
        set_time_limit(1);
        while (true) {
        }
    }

    #[Route('/state')]
    public function state(Request $request): Response
    {
        [$before, $this->note] = [$this->note, $request->query->getString('note')];
        return new Response("$before, $_SERVER[DB_DATABASE]");
    }

    public function reset(): void
    {
        $this->note = 'nothing';
    }
}

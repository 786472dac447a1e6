<?php

declare(strict_types=1);

namespace Example\Classic;

use Psr\Http\Message\ResponseInterface;
use React\Http\Browser;

use function React\Async\await;
use function React\Promise\all;

/**
 * Many visitors at once. The server plays them, because a browser opens only six connections to a site.
 *
 * @phpstan-type Answer array{query: string, session: string, process: int, began: float, ended: float}
 */
final class Guests
{
    private const NAMES = [
        'Ada', 'Bob', 'Chen', 'Dara', 'Eli', 'Fatima', 'Gus', 'Hana', 'Ivan', 'Jo',
        'Kenji', 'Lena', 'Mateo', 'Nia', 'Omar', 'Priya', 'Quinn', 'Rosa', 'Sam', 'Tariq',
        'Uma', 'Vera', 'Wei', 'Ximena', 'Yusuf', 'Zoe', 'Amir', 'Bea', 'Carl', 'Dina',
    ];

    /** @return array<string, Answer> by name */
    public static function visitAtOnce(): array
    {
        $browser = (new Browser())->withBase(self::ownUrl())->withTimeout(45);
        $visits = [];
        foreach (self::NAMES as $name) {
            $visits[$name] = $browser->get("/guest?name=$name");
        }
        /** @var array<string, ResponseInterface> $responses */
        $responses = await(all($visits));
        $answers = [];
        foreach ($responses as $name => $response) {
            /** @var Answer $answer */
            $answer = json_decode((string) $response->getBody(), true);
            $answers[$name] = $answer;
        }
        return $answers;
    }

    /** From the socket, and not from the Host header, which the client chooses. */
    private static function ownUrl(): string
    {
        if (Page::text($_SERVER, 'REMOTE_PORT') === '0') {
            throw new \RuntimeException('the server must listen on a TCP port');
        }
        $address = Page::text($_SERVER, 'SERVER_ADDR');
        $host = str_contains($address, ':') ? "[$address]" : $address;
        return "http://$host:" . Page::text($_SERVER, 'SERVER_PORT');
    }
}

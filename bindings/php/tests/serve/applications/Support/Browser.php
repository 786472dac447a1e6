<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

/** A user of the classic application: keeps the session cookie and the forms' token. */
final class Browser
{
    public string $session = '';
    public string $token = '';

    public function __construct(private readonly string $url)
    {
    }

    /** @param array<int, mixed> $options */
    public function get(string $path, array $options = []): Reply
    {
        $reply = Swarm::fetch($this->url . $path, $options + [CURLOPT_COOKIE => "PHPSESSID=$this->session"]);
        $this->session = $reply->cookie('PHPSESSID') ?? $this->session;
        if (preg_match('/name="token" value="(\w+)"/', $reply->body, $match) === 1) {
            $this->token = $match[1];
        }
        return $reply;
    }

    /** @param array<string, mixed> $fields */
    public function post(string $path, array $fields = []): Reply
    {
        return $this->get($path, [CURLOPT_POSTFIELDS => $fields + ['token' => $this->token]]);
    }

    public function logIn(string $name, string $password = 'scope'): Reply
    {
        $this->get('/login');
        return $this->post('/login', ['name' => $name, 'password' => $password]);
    }
}

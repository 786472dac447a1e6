<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\RunInSeparateProcess;
use PHPUnit\Framework\Attributes\TestWith;
use React\EventLoop\Loop;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;

final class ListenerTest extends ServerTestCase
{
    #[RunInSeparateProcess]
    public function testAConnectionListenerCanPauseAndClose(): void
    {
        $listener = new Listener('127.0.0.1:0');
        $clients = array_map(fn () => stream_socket_client($listener->getAddress()), range(1, 60));
        $accepted = [];
        $listener->on('connection', function ($connection) use ($listener, &$accepted) {
            $accepted[] = $connection;
            if (in_array(count($accepted), [40, 50])) {
                count($accepted) === 40 ? $listener->pause() : $listener->close();
                Loop::addTimer(0.05, Loop::stop(...));
            }
        });
        foreach ([40, 50] as $expected) {
            Loop::run();
            $this->assertCount($expected, $accepted);
            $listener->resume();
        }
        $this->assertNull($listener->getAddress());
    }

    #[TestWith([true])]
    #[TestWith([false])]
    #[RunInSeparateProcess]
    public function testAServerSharesItsConnectionsWithOtherListeners(bool $hasOther): void
    {
        ini_set('error_log', '/dev/null');
        $listener = new Listener('127.0.0.1:0');
        $seen = [];
        $server = new Server(fn () => print "$_SERVER[REMOTE_ADDR]:$_SERVER[REMOTE_PORT] $_SERVER[SERVER_PORT]");
        $server->listen($listener);
        if ($hasOther) {
            $listener->once('connection', function ($connection) use (&$seen) {
                $seen[] = $connection->getRemoteAddress();
            });
        }
        $client = stream_socket_client($listener->getAddress());
        fwrite($client, "GET / HTTP/1.0\r\n\r\n");
        Loop::addReadStream($client, Loop::stop(...));
        Loop::run();
        [$name, $port] = [stream_socket_get_name($client, false), parse_url($listener->getAddress(), PHP_URL_PORT)];
        $this->assertStringEndsWith("\r\n\r\n$name $port", stream_get_contents($client));
        $this->assertSame($hasOther ? ["tcp://$name"] : [], $seen);
    }

    #[RunInSeparateProcess]
    public function testABurstOnASharedSocketIsLeftToOthersAfterEveryFewClients(): void
    {
        $listener = new Listener(Listener::bind('127.0.0.1:0'));
        $clients = array_map(fn () => stream_socket_client($listener->getAddress()), range(1, 40));
        $accepted = [];
        $listener->on('connection', function ($connection) use (&$accepted) {
            $accepted[] = [$connection, hrtime(true)];
            count($accepted) === 40 && Loop::stop();
        });
        Loop::run();
        foreach (range(4, 36, 4) as $first) {
            $this->assertGreaterThan(900_000, $accepted[$first][1] - $accepted[$first - 1][1]);
        }
    }

    #[TestWith(['127.0.0.1:0'])]
    #[TestWith(['unix:@/socket'])]
    public function testAnInheritedSocket(string $address): void
    {
        $socket = Listener::bind(str_replace('@', $this->folder, $address));
        $this->startServer(['listen' => 'inherited'], descriptors: [3 => $socket]);
        $this->send('GET /');
        $this->assertSame('127.0.0.1', $this->receiveJson()['server']['REMOTE_ADDR']);
        // The socket outlives a worker that has drained.
        $this->get('/?page=drain');
        fclose($this->socket);
        $this->assertSame(0, $this->exitStatus());
        $early = $this->open('GET /?page=whole');
        $this->startServer(['listen' => 'inherited'], descriptors: [3 => $socket]);
        $this->assertSame('one two', $this->receive($early)['body']);
    }

    public function testAServerWithoutOpcacheSaysSoOnce(): void
    {
        $this->startServer([], ['opcache.enable_cli' => 0]);
        $this->assertConnectionIsUsable();
        $this->assertSame(1, substr_count($this->errors(), 'opcache.enable_cli is off'));
    }

    public function testOnlyADeadServersSocketFileIsReplaced(): void
    {
        fclose(Listener::bind($address = "unix:$this->folder/socket"));
        $live = Listener::bind($address);
        $this->expectExceptionMessage("Cannot listen on $address: Address already in use");
        Listener::bind($address);
    }

    #[TestWith(['localhost:http'])]
    #[TestWith(['127.0.0.1:70000'])]
    #[TestWith(['8080'])]
    public function testAMalformedAddress(string $address): void
    {
        $this->expectException(\ValueError::class);
        Listener::bind($address);
    }

    public function testReactsOwnServerWithTls(): void
    {
        $this->startServerWithTls();
        $this->send('PUT /?page=digest', ['Content-Length: 900000'], $body = random_bytes(900000));
        $this->assertSame(md5($body), $this->receive()['body']);
        $this->send('GET /?page=download&pieces=200');
        $this->assertSame(200 << 16, strlen($this->receive()['body']));
        $this->send('GET /');
        $this->assertSame('on', $this->receiveJson()['server']['HTTPS']);
    }

    public function testARequestThatTlsHasTakenFromTheKernelIsAnswered(): void
    {
        $this->startServerWithTls(['clientTimeout' => 600]);
        $this->send('HEAD /?page=whole,flush,block,whole,flush&for=go');
        $this->receive(hasBody: false);
        $this->send('GET /?page=whole');
        // The first script prints again, so the server asks whether its client is still there.
        touch("$this->folder/go");
        $this->assertSame('one two', $this->receive()['body']);
    }

    private function startServerWithTls(array $options = []): void
    {
        $key = openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'prime256v1']);
        openssl_x509_export(openssl_csr_sign(openssl_csr_new(['CN' => '127.0.0.1'], $key), null, $key, 1), $pem);
        openssl_pkey_export($key, $private);
        file_put_contents($file = "$this->folder/certificate.pem", $pem . $private);
        $context = ['tls' => ['local_cert' => $file]];
        stream_context_set_default(['ssl' => ['cafile' => $file]]);
        $this->startServer(['listen' => 'tls://127.0.0.1:0', 'reactSocket' => true, 'context' => $context] + $options);
    }
}

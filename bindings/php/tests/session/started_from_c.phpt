--TEST--
A session that another extension starts is the scope's too
--EXTENSIONS--
session
soap
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

class Counter
{
    public int $count = 0;

    public function add(): int
    {
        return ++$this->count;
    }
}
function call(string $id): string
{
    $_COOKIE['PHPSESSID'] = $id;
    $server = new SoapServer(null, ['uri' => 'urn:test']);
    $server->setClass(Counter::class);
    $server->setPersistence(SOAP_PERSISTENCE_SESSION);
    ob_start();
    $server->handle('<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body><add/></e:Body></e:Envelope>');
    return session_id() . ' ' . trim(strip_tags(ob_get_clean()));
}
foreach (['a', 'b', 'a'] as $id) {
    echo (new Scope())->run(call(...), $id), "\n";
}
var_dump(session_id(), session_status() === PHP_SESSION_NONE);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
a 1
b 1
a 2
string(0) ""
bool(true)

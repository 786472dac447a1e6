<?php

// One thread at a time. Of two that link a class at once, zend_accel_inheritance_cache_add() drops
// the later one's copy without freeing it, and LeakSanitizer reports that.
$turn = fopen(__FILE__, 'r');
flock($turn, LOCK_EX);
require __DIR__ . '/../../serve/waits/waits.inc';
fclose($turn);

final class Visitor
{
    public static string $tag = '';
}

$checks = 0;
$requests = [];
for ($i = 0; $i < 5; $i++) {
    $tag = bin2hex(random_bytes(8));
    $requests[$tag] = new Request(function () use ($tag) {
        Visitor::$tag = $_GET['tag'] = $GLOBALS['own'] = $tag;
        ini_set('user_agent', $tag);
        strtok("first $tag", ' ');
        // Every thread is in a request here. The lookup runs on a thread that PHP did not start.
        threads_meet();
        usleep(1000);
        gethostbyname('localhost');
        echo implode(' ', [Visitor::$tag, $_GET['tag'], $GLOBALS['own'], ini_get('user_agent'), strtok(' ')]);
    });
}
foreach ($requests as $tag => $request) {
    Loop::until($request->fiber->isTerminated(...));
    $checks += $request->client->body === "$tag $tag $tag $tag $tag";
}
$checks += Loop::$turns > 0 && Visitor::$tag === '' && !$_GET;
echo "$checks checks\n";

<?php

$show = require __DIR__ . '/show.inc';
$cache = new Memcached();
$cache->addServer(getenv('ADDRESS'), 0);
$show(fn () => [$cache->set('key', random_bytes(500000)), strlen($cache->get('key'))]);
$show(fn () => [$cache->get('none'), $cache->getResultMessage()]);
$show(fn () => [$cache->setMulti(['a' => 1, 'b' => [2]]), $cache->getMulti(['a', 'b', 'c']), $cache->increment('a')]);
$show(fn () => [$cache->getDelayed(['a', 'b']), $cache->fetchAll()]);
$absent = new Memcached();
$absent->addServer(getenv('ADDRESS') . '-none', 0);
$show(fn () => [$absent->get('a'), $absent->getResultMessage()]);
usleep(1000);

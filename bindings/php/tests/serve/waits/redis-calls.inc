<?php

$show = require __DIR__ . '/show.inc';
$redis = new Redis();
$redis->connect(getenv('ADDRESS'));
$show(fn () => [$redis->set('key', str_repeat('x', 2000000)), md5($redis->get('key'))]);
$show(fn () => $redis->rawCommand('BLPOP', 'empty', '0.01'));
$show(fn () => [$redis->incr('key'), $redis->getLastError()]);
$show(fn () => $redis->multi()->set('key', 1)->incr('key')->exec());
$show(fn () => $redis->pipeline()->incr('key')->get('key')->exec());
$show(fn () => [$redis->setOption(Redis::OPT_READ_TIMEOUT, 0.02), $redis->blPop('empty', 30)]);
$show(fn () => (new Redis())->connect(getenv('ADDRESS') . '-none'));

<?php

// Counts in the session, with a suspension between the read and the write.

use Example\Host;
use Scope\Adapters\Http\RedisSessions;

if (get_cfg_var('counter.redis')) {
    $settings = array_map(get_cfg_var(...), ['counter.redis', 'counter.wait', 'counter.lease']);
    session_set_save_handler(new RedisSessions(...$settings), false);
}

return static function (): void {
    try {
        session_start();
    } catch (RuntimeException $error) {
        http_response_code(503);
        exit($error->getMessage());
    }
    $count = $_SESSION['count'] ?? 0;
    if (isset($_GET['then'])) {
        // Redis refuses one write, and the request goes on to another session.
        $redis = new Redis();
        $redis->connect(...explode(':', $_GET['redis']));
        $redis->config('SET', 'min-replicas-to-write', '1');
        try {
            session_write_close();
        } catch (RuntimeException) {
            $redis->config('SET', 'min-replicas-to-write', '0');
            session_id($_GET['then']);
            session_start();
            [$count, $prefix] = [40, 'thrown '];
        }
    }
    if (isset($_GET['hold'])) {
        // The test knows by this file that the lock is held, and removes it to let go.
        touch($signal = Host::dataPath('held'));
        while (glob($signal) !== []) {
            Host::sleep(0.005);
        }
    }
    Host::sleep(mt_rand(0, 2) / 1000);
    echo $prefix ?? '', $_SESSION['count'] = $count + 1;
    match ($_GET['ending'] ?? 'return') {
        'return' => null,
        'close' => session_write_close(),
        'exit' => exit,
        'throw' => [ini_set('log_errors', '0'), throw new RuntimeException()],
    };
};

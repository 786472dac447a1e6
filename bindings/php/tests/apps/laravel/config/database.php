<?php

declare(strict_types=1);

return [
    'connections' => [
        'mariadb' => [
            'driver' => 'mariadb',
            'unix_socket' => env('DB_SOCKET'),
            'database' => env('DB_DATABASE', 'test'),
            'username' => env('DB_USERNAME', 'root'),
            'password' => '',
            'charset' => 'utf8mb4',
            'options' => [PDO::ATTR_PERSISTENT => (bool) env('DB_PERSISTENT')],
        ],
    ],
];

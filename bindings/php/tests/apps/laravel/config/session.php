<?php

declare(strict_types=1);

return [
    'files' => env('SESSION_FOLDER', storage_path('framework/sessions')),
    'lottery' => [(int) env('SESSION_LOTTERY', 2), 100],
];

<?php

declare(strict_types=1);

return ['upstream' => ['url' => env('UPSTREAM_URL')]];

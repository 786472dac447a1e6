<?php

declare(strict_types=1);

use Example\Classic\Page;

Page::requireUser();
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    Page::forgetUser();
    session_destroy();
}
Page::redirect('/');

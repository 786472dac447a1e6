<?php

declare(strict_types=1);

use Example\Classic\Page;

Page::requireUser();
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    if (isset($_SESSION['file'])) {
        unlink(Page::filePath());
    }
    session_destroy();
}
Page::redirect('/');

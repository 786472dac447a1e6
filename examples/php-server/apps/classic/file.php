<?php

declare(strict_types=1);

use Example\Classic\Page;

Page::requireUser();
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    $upload = (array) ($_FILES['file'] ?? []);
    if (($upload['error'] ?? null) === UPLOAD_ERR_INI_SIZE) {
        Page::refuse(413, 'The file is larger than ' . ini_get('upload_max_filesize') . 'B.');
    }
    if (!move_uploaded_file(Page::text($upload, 'tmp_name'), Page::filePath())) {
        Page::refuse(400, 'No file arrived.');
    }
    $_SESSION['file'] = Page::text($upload, 'name');
    Page::redirect('/');
}

if (!isset($_SESSION['file'])) {
    Page::refuse(404, 'You have not uploaded a file.');
}
header('Content-Type: application/octet-stream');
header('X-Content-Type-Options: nosniff');
header("Content-Disposition: attachment; filename*=UTF-8''" . rawurlencode(Page::text($_SESSION, 'file')));
header('Content-Length: ' . filesize(Page::filePath()));
readfile(Page::filePath());

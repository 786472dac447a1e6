<?php

declare(strict_types=1);

use Example\Classic\Page;
use Example\Host;

$user = Page::requireUser();
$visits = $_SESSION['visits'] = (is_int($_SESSION['visits'] ?? null) ? $_SESSION['visits'] : 0) + 1;
$limit = ini_parse_quantity((string) ini_get('upload_max_filesize'));
Host::waitForIo();

Page::begin("Hello, $user");
?>
<p>This is visit <?= $visits ?>. The count is in your <code>$_SESSION</code>,
    and process <?= getmypid() ?> served it.</p>
<p>Log in under another name in a private window, and open the <a href="/countdown">countdown</a> in both.
    The same process serves both at once, and each keeps its own name, count and file.</p>
<?php if (isset($_SESSION['file'])) : ?>
    <p>Your file: <a href="/file"><?= htmlspecialchars(Page::text($_SESSION, 'file')) ?></a></p>
<?php endif ?>
<form method="post" action="/file" enctype="multipart/form-data">
    <?= Page::tokenField() ?>
    <label>A file of up to <?= $limit >> 20 ?> MB
        <input name="file" type="file" required
            onchange="setCustomValidity(files[0]?.size > <?= $limit ?> ? 'This file is too large.' : '')"></label>
    <button>Upload</button>
</form>
<form method="post" action="/logout"><?= Page::tokenField() ?><button>Log out</button></form>

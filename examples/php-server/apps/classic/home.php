<?php

declare(strict_types=1);

use Example\Classic\Page;
use Example\Host;

$user = Page::requireUser();
$visits = $_SESSION['visits'] = (is_int($_SESSION['visits'] ?? null) ? $_SESSION['visits'] : 0) + 1;
Host::waitForIo();

Page::begin("Hello, $user");
?>
<p>This is visit <?= $visits ?>.</p>
<?php if (isset($_SESSION['file'])) : ?>
    <p>Your file: <a href="/file"><?= htmlspecialchars(Page::text($_SESSION, 'file')) ?></a></p>
<?php endif ?>
<form method="post" action="/file" enctype="multipart/form-data">
    <?= Page::tokenField() ?>
    <label>File <input name="file" type="file" required></label>
    <button>Upload</button>
</form>
<p><a href="/countdown">A streamed response</a> · <a href="/symfony">The Symfony application</a></p>
<form method="post" action="/logout"><?= Page::tokenField() ?><button>Log out</button></form>

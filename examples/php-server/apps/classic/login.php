<?php

declare(strict_types=1);

use Example\Classic\Page;

$name = trim(Page::text($_POST, 'name'));
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    if ($name !== '' && strlen($name) <= 100 && hash_equals('scope', Page::text($_POST, 'password'))) {
        session_regenerate_id(true);
        $_SESSION['user'] = $name;
        $_SESSION['locker'] ??= bin2hex(random_bytes(16));
        Page::redirect('/');
    }
    http_response_code(403);
}

Page::begin('Log in');
?>
<p>Give any name of up to 100 bytes, and the password <code>scope</code>.</p>
<form method="post" action="/login">
    <?= Page::tokenField() ?>
    <label>Name <input name="name" value="<?= htmlspecialchars($name) ?>" required></label>
    <label>Password <input name="password" type="password" required></label>
    <button>Log in</button>
</form>
<?= $_POST === [] ? '' : '<p role="alert">Wrong name or password.</p>' ?>
<p><a href="/symfony">The Symfony application</a></p>

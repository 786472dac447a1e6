<?php

declare(strict_types=1);

use Example\Classic\Page;

$name = trim(Page::text($_POST, 'name'));
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    if ($name !== '' && strlen($name) <= 100 && hash_equals('scope', Page::text($_POST, 'password'))) {
        session_regenerate_id(true);
        if (Page::text($_SESSION, 'user') !== $name) {
            Page::forgetUser();
        }
        $_SESSION['user'] = $name;
        $_SESSION['locker'] ??= bin2hex(random_bytes(16));
        Page::redirect('/');
    }
    http_response_code(403);
}

Page::begin('Log in');
?>
<p>These pages are ordinary PHP, with <code>$_SESSION</code>, <code>header()</code>, <code>echo</code> and
    <code>exit</code>. One process serves them to all visitors at once, and each request sees only its own data.
    To see that without logging in, <a href="/overlap">run 30 slow requests at once</a>.</p>
<p>To try a session, an upload and a streamed page, give any name of up to 100 bytes, and the password
    <code>scope</code>.</p>
<?php if (isset($_SESSION['user'])) : ?>
    <p>This browser is logged in as <?= htmlspecialchars(Page::text($_SESSION, 'user')) ?>.
        Another name logs them out.</p>
<?php endif ?>
<form method="post" action="/login">
    <?= Page::tokenField() ?>
    <label>Name <input name="name" value="<?= htmlspecialchars($name) ?>" required></label>
    <label>Password <input name="password" type="password" required></label>
    <button>Log in</button>
</form>
<?= $_POST === [] ? '' : '<p role="alert">Wrong name or password.</p>' ?>

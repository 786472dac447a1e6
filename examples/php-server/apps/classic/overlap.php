<?php

declare(strict_types=1);

use Example\Classic\Guests;
use Example\Classic\Page;

session_write_close();
$began = microtime(true);
try {
    $guests = Guests::visitAtOnce();
} catch (RuntimeException $error) {
    Page::refuse(503, "The guests' requests failed: {$error->getMessage()}");
}
$seconds = microtime(true) - $began;
$isRight = static fn (array $guest, string $name) => $guest['query'] === $name && $guest['session'] === $name;
$right = array_filter($guests, $isRight, ARRAY_FILTER_USE_BOTH);
$processes = count(array_unique(array_column($guests, 'process')));
$share = static fn (float $span): string => sprintf('%.1F%%', 100 * $span / $seconds);

Page::begin(sprintf('%d slow requests in %.1F seconds', count($guests), $seconds));
?>
<p>This page has just sent <?= count($guests) ?> requests to its own server, each as another user.
    Each put its name in <code>$_SESSION</code>, waited for a second, and then read <code>$_GET</code> and
    <code>$_SESSION</code> again. One php-fpm process would need <?= count($guests) ?> seconds for that.</p>
<p><strong><?= $processes === 1 ? 'One process' : "$processes processes" ?> served them, and
    <?= count($right) ?> of <?= count($guests) ?> still saw their own user.</strong>
    <a href="/overlap">Run it again</a>, or <a href="/">try a session of your own</a>.</p>
<table>
    <tr><th>Sent as</th><th><code>$_GET</code></th><th><code>$_SESSION</code></th>
        <th>Process</th><th>When it ran</th></tr>
<?php foreach ($guests as $name => $guest) : ?>
    <tr>
        <td><?= $name ?></td>
        <td><?= htmlspecialchars($guest['query']) ?></td>
        <td><?= htmlspecialchars($guest['session']) ?></td>
        <td><?= $guest['process'] ?></td>
        <td><div class="bar" style="margin-left: <?= $share($guest['began'] - $began) ?>;
            width: <?= $share($guest['ended'] - $guest['began']) ?>"></div></td>
    </tr>
<?php endforeach ?>
</table>

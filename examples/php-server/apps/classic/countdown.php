<?php

declare(strict_types=1);

use Example\Classic\Page;
use Example\Host;

$user = htmlspecialchars(Page::requireUser());
// The user's other requests need not wait for this one.
session_write_close();

ob_end_flush();
Page::begin('Countdown');
echo "<p>Each line is sent with <code>flush()</code>. Between them, the process serves other requests.</p>\n";
foreach ([3, 2, 1] as $count) {
    echo "<p>$count</p>\n";
    flush();
    Host::sleep(0.7);
}
echo "<p>Lift-off, $user!</p>\n";

<?php

// Renders a page with inheritance, blocks, an include and a macro. Twig compiles each to a generator.

declare(strict_types=1);

require __DIR__ . '/check-mode.php';
require __DIR__ . '/../vendor/autoload.php';

$twig = new Twig\Environment(
    new Twig\Loader\FilesystemLoader(__DIR__ . '/../templates'),
    ['cache' => getenv('APP_DATA') . '/overhead-twig', 'strict_variables' => true],
);
$products = array_map(
    static fn (int $id) => ['id' => $id, 'name' => "Tea & cake $id", 'price' => $id * 1.25, 'tags' => ['hot', 'new']],
    range(1, 20),
);
$html = '';
for ($pages = (int) $argv[1]; $pages > 0; $pages--) {
    $html = $twig->render('products.html.twig', ['user' => 'Ada', 'products' => $products]);
}
echo str_contains($html, 'Tea &amp; cake 20') ? 'done' : $html;

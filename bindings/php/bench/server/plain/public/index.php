<?php

// The pages of the projects in tests/apps, with no framework.

declare(strict_types=1);

$text = static fn (mixed $value): string => is_string($value) ? $value : '';
$findUser = static function (string $sql, array $parameters): array {
    $dsn = 'mysql:dbname=test;charset=utf8mb4;unix_socket=' . getenv('DB_SOCKET');
    $query = (new PDO($dsn, 'root', options: [PDO::ATTR_PERSISTENT => true]))->prepare($sql);
    $query->execute($parameters);
    return (array) $query->fetch(PDO::FETCH_ASSOC);
};

session_start(['save_path' => getenv('SESSION_FOLDER')]);
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    $user = $findUser('SELECT id, name, password FROM users WHERE name = ?', [$_POST['name']]);
    if (password_verify($text($_POST['password']), $text($user['password'] ?? null))) {
        session_regenerate_id(true);
        $_SESSION = ['id' => $user['id'], 'name' => $user['name'], 'visits' => 0];
        header('Location: /account', true, 303);
    }
    return;
}
if (!isset($_SESSION['id']) || !is_int($_SESSION['visits'])) {
    echo '<form method="post"><input name="name"><input name="password"><button>Log in</button></form>';
    return;
}

$mark = $text($_GET['mark']);
$visits = ++$_SESSION['visits'];
$row = $findUser('SELECT name, ? AS mark, SLEEP(?) FROM users WHERE id = ?', [$mark, $_GET['query'], $_SESSION['id']]);
$call = curl_init(getenv('UPSTREAM_URL') . '/?' . http_build_query(['text' => $mark, 'seconds' => $_GET['call']]));
curl_setopt($call, CURLOPT_RETURNTRANSFER, true);
$called = curl_exec($call);

echo "<!DOCTYPE html>\n<title>Account</title>\n<dl>\n";
foreach ([$_SESSION['name'], $_SESSION['name'], $row['name'], $mark, $row['mark'], $called, "$visits"] as $value) {
    echo '<dd>', htmlspecialchars($text($value)), "</dd>\n";
}
echo "</dl>\n";

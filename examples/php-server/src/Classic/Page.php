<?php

declare(strict_types=1);

namespace Example\Classic;

use Example\Host;

/** What the classic pages share. It is a class because a page runs many times, and may declare nothing. */
final class Page
{
    /** @param array<mixed> $input */
    public static function text(array $input, string $key): string
    {
        return is_string($input[$key] ?? null) ? $input[$key] : '';
    }

    public static function begin(string $title): void
    {
        $title = htmlspecialchars($title);
        echo "<!DOCTYPE html>\n<html lang=\"en\">\n<title>$title</title>\n";
        readfile(__DIR__ . '/../../apps/symfony/templates/header.html');
        echo "<h1>$title</h1>\n";
    }

    public static function tokenField(): string
    {
        return '<input type="hidden" name="token" value="' . htmlspecialchars(self::text($_SESSION, 'token')) . '">';
    }

    public static function redirect(string $path): never
    {
        header("Location: $path", true, 303);
        exit;
    }

    public static function refuse(int $status, string $reason): never
    {
        http_response_code($status);
        self::begin($reason);
        echo "<p><a href=\"/\">Go back to the start</a> and try again.</p>\n";
        exit;
    }

    public static function requireUser(): string
    {
        return isset($_SESSION['user']) ? self::text($_SESSION, 'user') : self::redirect('/login');
    }

    /** Forgets whoever is logged in, with their file and their visits. The forms' token stays. */
    public static function forgetUser(): void
    {
        if (isset($_SESSION['file'])) {
            @unlink(self::filePath());
        }
        $_SESSION = ['token' => $_SESSION['token']];
    }

    /** Each login keeps one file, under a name that the client has no say in. */
    public static function filePath(): string
    {
        return Host::dataPath('upload-' . self::text($_SESSION, 'locker'));
    }
}

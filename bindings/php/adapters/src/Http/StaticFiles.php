<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use League\MimeTypeDetection\GeneratedExtensionToMimeTypeMap;

/** Answers GET and HEAD for the files of a public folder, except PHP files and dot files. */
final class StaticFiles
{
    private const PIECE_BYTES = 65536;
    private const PIECES_PER_TURN = 16;

    /** Dot files and folders, and PHP with its editors' copies, such as index.php~ and config.php.bak. */
    private const PRIVATE_PATH = '~\0|\\\\|/\.|\.(php\d*|phps|pht|phtml|phar|inc)(?![a-z0-9])[^/]*$~iD';

    private readonly string $folder;

    public function __construct(string $folder)
    {
        if (!is_dir($folder)) {
            throw new \InvalidArgumentException("The public folder $folder does not exist");
        }
        $this->folder = (string) realpath($folder);
    }

    /**
     * @return bool false if the request is the application's
     * @internal
     */
    public function answer(Response $response): bool
    {
        $variables = $response->request->variables;
        $isRead = $variables['REQUEST_METHOD'] === 'GET' || $variables['REQUEST_METHOD'] === 'HEAD';
        $path = $isRead ? $this->find(rawurldecode(explode('?', $variables['REQUEST_URI'], 2)[0])) : null;
        $file = $path === null ? false : @fopen($path, 're');
        $stat = $file === false ? false : fstat($file);
        if ($path === null || $file === false || $stat === false) {
            return false;
        }
        stream_set_read_buffer($file, 0);
        [$head, $offset] = self::describe($path, $stat['size'], $stat['mtime'], $variables);
        fseek($file, $offset);
        $response->begin($head, (string) @fread($file, self::PIECE_BYTES), isWhole: false);
        self::pump($file, $response);
        return true;
    }

    private function find(string $path): ?string
    {
        $checked = str_starts_with($path, '/.well-known/') ? substr($path, strlen('/.well-known')) : $path;
        if ($path[0] !== '/' || $path[-1] === '/' || preg_match(self::PRIVATE_PATH, $checked) !== 0) {
            return null;
        }
        $path = $this->folder . $path;
        clearstatcache();
        if (!@is_file($path)) {
            return null;
        }
        // Links are followed, as Laravel's public/storage is one, but not to a file that is private by its name.
        clearstatcache(true, $path);
        $target = realpath($path);
        return $target !== false && preg_match(self::PRIVATE_PATH, '/' . basename($target)) === 0 ? $path : null;
    }

    /**
     * @param array<string, string> $variables
     * @return array{ResponseHead, int} and where in the file the body begins
     */
    private static function describe(string $path, int $size, int $modified, array $variables): array
    {
        $tag = sprintf('"%x-%x"', $modified, $size);
        $date = gmdate('D, d M Y H:i:s', $modified) . ' GMT';
        $headers = ["ETag: $tag", "Last-Modified: $date"];
        $tags = $variables['HTTP_IF_NONE_MATCH'] ?? null;
        $isKnown = $tags === null
            ? ($variables['HTTP_IF_MODIFIED_SINCE'] ?? '') === $date
            : $tags === '*' || str_contains($tags, $tag);
        if ($isKnown) {
            return [new ResponseHead(304, $headers), 0];
        }
        $isSameFile = in_array($variables['HTTP_IF_RANGE'] ?? $tag, [$tag, $date], true);
        $range = $isSameFile ? self::range($variables['HTTP_RANGE'] ?? '', $size) : null;
        [$first, $last] = $range ?? [0, $size - 1];
        if ($range !== null && $first > $last) {
            return [new ResponseHead(416, ["Content-Range: bytes */$size", 'Content-Length: 0']), 0];
        }
        if ($range !== null) {
            $headers[] = "Content-Range: bytes $first-$last/$size";
        }
        $length = $last - $first + 1;
        array_push($headers, 'Content-Type: ' . self::type($path), "Content-Length: $length", 'Accept-Ranges: bytes');
        return [new ResponseHead($range === null ? 200 : 206, $headers), $first];
    }

    /** @return array{int, int}|null the first and last byte, unless the header is anything but one range */
    private static function range(string $header, int $size): ?array
    {
        if (preg_match('/^bytes=(?=.*\d)(\d{0,18})-(\d{0,18})$/iD', $header, $match) !== 1) {
            return null;
        }
        return $match[1] === ''
            ? [max(0, $size - (int) $match[2]), $size - 1]
            : [(int) $match[1], $match[2] === '' ? $size - 1 : min((int) $match[2], $size - 1)];
    }

    private static function type(string $path): string
    {
        $extension = strtolower(pathinfo($path, PATHINFO_EXTENSION));
        $type = (new GeneratedExtensionToMimeTypeMap())->lookupMimeType($extension) ?? 'application/octet-stream';
        return str_starts_with($type, 'text/') ? "$type; charset=utf-8" : $type;
    }

    /** @param resource $file */
    private static function pump($file, Response $response): void
    {
        $socket = $response->socket;
        for ($pieces = 0; !$response->isOver; $pieces++) {
            if ($socket->unsent !== null || $pieces === self::PIECES_PER_TURN) {
                $socket->whenSent(static fn () => self::pump($file, $response));
                return;
            }
            $bytes = $socket->isOpen ? (string) @fread($file, self::PIECE_BYTES) : '';
            $bytes === '' ? $response->end() : $response->write($bytes);
        }
    }
}

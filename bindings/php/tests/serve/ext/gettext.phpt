--TEST--
gettext's domain, bindings and language are a request's own
--EXTENSIONS--
gettext
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

function catalog(string $folder, string $language, string $domain, string $translation): void
{
    $texts = ['', 'text', "Content-Type: text/plain; charset=UTF-8\n", $translation];
    [$offset, $table] = [28 + 8 * count($texts), ''];
    foreach ($texts as $text) {
        $table .= pack('V2', strlen($text), $offset);
        $offset += strlen($text) + 1;
    }
    @mkdir("$folder/$language/LC_MESSAGES", recursive: true);
    $header = pack('V7', 0x950412de, 0, 2, 28, 44, 0, 0);
    file_put_contents("$folder/$language/LC_MESSAGES/$domain.mo", $header . $table . implode("\0", $texts) . "\0");
}

$base = temporary_folder();
catalog("$base/boot", 'de', 'shop', 'boot für');
catalog("$base/boot", 'fr', 'shop', 'boot pour');
catalog("$base/boot", 'de', 'admin', 'admin');
catalog("$base/tenant", 'de', 'shop', 'tenant');
putenv('LANGUAGE=de');
setlocale(LC_ALL, 'C.UTF-8');
bindtextdomain('shop', "$base/boot");
bindtextdomain('admin', "$base/boot");
textdomain('shop');

$after = fn (Closure $change) => function () use ($change) {
    $change();
    echo urlencode(_('text')), ' ';
    Fiber::suspend();
    echo urlencode(gettext('text'));
};
together(
    domain: $after(fn () => textdomain('admin')),
    folder: $after(fn () => bindtextdomain('shop', "$base/tenant")),
    charset: $after(fn () => bind_textdomain_codeset('shop', 'ISO-8859-1')),
    language: $after(fn () => putenv('LANGUAGE=fr')),
    plain: $after(fn () => null),
);
var_dump(_('text'), textdomain(null), bind_textdomain_codeset('shop', null));
?>
--EXPECT--
domain: 200 [] admin admin
folder: 200 [] tenant tenant
charset: 200 [] boot+f%FCr boot+f%FCr
language: 200 [] boot+pour boot+pour
plain: 200 [] boot+f%C3%BCr boot+f%C3%BCr
string(9) "boot für"
string(4) "shop"
bool(false)

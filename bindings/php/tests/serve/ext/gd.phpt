--TEST--
A font that one request has loaded is not what another gets by the same name
--EXTENSIONS--
gd
--SKIPIF--
<?php is_file('/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf') || exit('skip needs the DejaVu fonts'); ?>
--FILE--
<?php
require __DIR__ . '/../server.inc';

const FONTS = '/usr/share/fonts/truetype/dejavu';
$width = fn ($font) => imagettfbbox(20, 0, $font, 'illicit')[2];
$upload = tempnam(sys_get_temp_dir(), 'font');
foreach (['DejaVuSans.ttf', 'DejaVuSansMono.ttf'] as $name) {
    $expected = $width(FONTS . "/$name");
    unlink($upload);
    copy(FONTS . "/$name", $upload);
    serve(fn () => var_export($width($upload) === $expected))->show($name);
}
unlink($upload);
?>
--EXPECT--
DejaVuSans.ttf: 200 [] true
DejaVuSansMono.ttf: 200 [] true

<?php

declare(strict_types=1);

namespace Scope\Bench;

/** Draws pairs of horizontal bars as SVG, with a scale for each panel. */
final class Chart
{
    private const SERIES = ['scope-server' => '#0b6bcb', 'php-fpm and nginx' => '#9aa3ad'];
    private const LEFT = 190;
    private const LONGEST = 440;

    /** @param array<string, array<string, array{float, float}>> $panels by title, then by row */
    public static function svg(array $panels): string
    {
        $shapes = [];
        foreach (array_keys(self::SERIES) as $index => $name) {
            $shapes[] = self::bar(self::LEFT + 150 * $index, 14, 16, self::SERIES[$name], $name);
        }
        $y = 40;
        foreach ($panels as $title => $rows) {
            $shapes[] = self::text(16, $y += 20, $title, ' font-weight="bold"');
            $scale = self::LONGEST / max([1, ...array_merge(...array_values($rows))]);
            $y += 12;
            foreach ($rows as $label => $values) {
                $shapes[] = self::text(16, $y + 22, $label);
                foreach (array_values(self::SERIES) as $index => $colour) {
                    $value = $values[$index];
                    $shapes[] = self::bar(self::LEFT, $y, (int) ceil($value * $scale), $colour, number_format($value));
                    $y += 18;
                }
                $y += 10;
            }
        }
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"700\" height=\"$y\" font-family=\"sans-serif\""
            . " font-size=\"13\">\n<rect width=\"700\" height=\"$y\" fill=\"white\"/>\n"
            . implode("\n", $shapes) . "\n</svg>\n";
    }

    private static function bar(int $x, int $y, int $width, string $colour, string $label): string
    {
        return "<rect x=\"$x\" y=\"$y\" width=\"$width\" height=\"16\" fill=\"$colour\"/>"
            . self::text($x + $width + 6, $y + 13, $label);
    }

    private static function text(int $x, int $y, string $text, string $attributes = ''): string
    {
        return "<text x=\"$x\" y=\"$y\"$attributes>" . htmlspecialchars($text) . '</text>';
    }
}

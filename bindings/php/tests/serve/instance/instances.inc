<?php

require_once __DIR__ . '/../server.inc';
require_once __DIR__ . '/../../child.inc';

function serve_in(Scope\Instance $instance, Closure $handler, Client $client = new Client()): Client
{
    Scope\serve($handler, ['REQUEST_METHOD' => 'GET'], $client, $instance);
    return $client;
}

// Starts a request in a fiber of its own.
function begin_in(Scope\Instance $instance, Closure $handler, Client $client = new Client()): Fiber
{
    $fiber = new Fiber(serve_in(...));
    $fiber->start($instance, $handler, $client);
    return $fiber;
}

// Prints what `$read` returns in the root, and in each instance.
function everywhere(string $label, Closure $read, Scope\Instance ...$instances): void
{
    $values = [$read(), ...array_map(fn ($instance) => $instance->run($read), $instances)];
    echo $label, ': ', implode(' ', array_map(fn ($value) => json_encode($value), $values)), "\n";
}

// Writes a file for each class, and returns an autoloader for them.
function loader_of(array $sources): Closure
{
    $folder = temporary_folder();
    foreach ($sources as $class => $source) {
        file_put_contents("$folder/$class.php", "<?php $source");
        touch("$folder/$class.php", time() - 60);
    }
    return static function (string $class) use ($folder) {
        is_file("$folder/$class.php") && require "$folder/$class.php";
    };
}

<?php

// Prints a call's outcome, for a script that runs under php-cgi and in an instance.
return function (Closure $call) {
    try {
        echo json_encode($call()), "\n";
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
};

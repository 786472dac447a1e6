<?php

declare(strict_types=1);

use Psr\Http\Message\ResponseInterface as Response;
use Psr\Http\Message\ServerRequestInterface as Request;
use Slim\Factory\AppFactory;

return static function (): Closure {
    $app = AppFactory::create();
    $app->addBodyParsingMiddleware();
    $app->addErrorMiddleware(displayErrorDetails: false, logErrors: false, logErrorDetails: false);
    $app->put('/hello/{name}', function (Request $request, Response $response, array $arguments): Response {
        static $name;
        $name = $arguments['name'];
        usleep(10_000);
        $response->getBody()->write("$name sent {$request->getParsedBody()['text']}");
        return $response;
    });
    return $app->run(...);
};

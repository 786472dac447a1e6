parameters:
    default_session_folder: '%kernel.cache_dir%/sessions'

services:
    _defaults:
        autowire: true
        autoconfigure: true
    App\Controller\:
        resource: '../src/Controller/'

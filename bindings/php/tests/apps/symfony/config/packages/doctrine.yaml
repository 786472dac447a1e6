doctrine:
    dbal:
        driver: pdo_mysql
        unix_socket: '%env(DB_SOCKET)%'
        dbname: '%env(DB_DATABASE)%'
        user: '%env(DB_USERNAME)%'
        persistent: '%env(bool:DB_PERSISTENT)%'
        server_version: 10.11.0-MariaDB
        charset: utf8mb4
    orm:
        auto_generate_proxy_classes: false
        controller_resolver: { auto_mapping: false }
        query_cache_driver: { type: pool, pool: cache.system }
        mappings:
            App: { type: attribute, dir: '%kernel.project_dir%/src/Entity', prefix: App\Entity, is_bundle: false }

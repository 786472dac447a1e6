security:
    password_hashers:
        App\Entity\User: { algorithm: bcrypt, cost: 4 }
    providers:
        users:
            entity: { class: App\Entity\User, property: name }
    firewalls:
        main:
            lazy: true
            form_login:
                login_path: /login
                check_path: /login
                default_target_path: /account
                username_parameter: name
                password_parameter: password
                enable_csrf: true
                csrf_parameter: _token
    access_control:
        - { path: ^/account, roles: ROLE_USER }

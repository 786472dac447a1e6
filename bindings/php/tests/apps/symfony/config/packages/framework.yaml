framework:
    secret: '%env(APP_SECRET)%'
    csrf_protection: true
    http_client: ~
    session:
        handler_id: session.handler.native_file
        save_path: '%env(default:default_session_folder:SESSION_FOLDER)%'

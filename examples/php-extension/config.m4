PHP_ARG_ENABLE([scope-example],
  [whether to enable the scope example],
  [AS_HELP_STRING([--enable-scope-example], [Enable the scope example])],
  [yes])

if test "$PHP_SCOPE_EXAMPLE" != "no"; then
  PHP_NEW_EXTENSION([scope_example], [module.c counter.c json_error.c request_tag.c coroutine.c task.c],
    [$ext_shared],, [-DZEND_ENABLE_STATIC_TSRMLS_CACHE=1])
fi

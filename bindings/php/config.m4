PHP_ARG_ENABLE([scope],
  [whether to enable scope support],
  [AS_HELP_STRING([--enable-scope], [Enable the Scope class])],
  [yes])

if test "$PHP_SCOPE" != "no"; then
  scope_srcdir=PHP_EXT_SRCDIR([scope])
  if test ! -f "$scope_srcdir/../../include/scope/scope.h"; then
    AC_MSG_ERROR([libscope's src and include folders are missing: build in bindings/php of the whole source tree])
  fi
  scope_sources=$(cd "$scope_srcdir" && ls *.c state/*.c request/*.c request/hidden/*.c | tr '\n' ' ')

  dnl The flags of CMakeLists.txt.
  PHP_NEW_EXTENSION([scope], [$scope_sources], [$ext_shared],,
    [-I@ext_srcdir@/../../include -D_GNU_SOURCE -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1 -fvisibility=hidden -fno-strict-aliasing])
  PHP_ADD_BUILD_DIR([$ext_builddir/state $ext_builddir/request $ext_builddir/request/hidden])

  dnl PHP_INSTALL_HEADERS cannot reach outside this folder.
  PHP_ADD_MAKEFILE_FRAGMENT
fi

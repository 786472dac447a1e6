PHP_ARG_ENABLE([scope],
  [whether to enable scope support],
  [AS_HELP_STRING([--enable-scope], [Enable the Scope class])],
  [yes])

PHP_ARG_ENABLE([scope-serve],
  [whether to build serve() and instances],
  [AS_HELP_STRING([--disable-scope-serve], [Build the RFC alone, without serve() and instances])],
  [yes],
  [no])

if test "$PHP_SCOPE" != "no"; then
  scope_srcdir=PHP_EXT_SRCDIR([scope])
  if test ! -f "$scope_srcdir/../../include/scope/scope.h"; then
    AC_MSG_ERROR([libscope's src and include folders are missing: build in bindings/php of the whole source tree])
  fi
  scope_folders="engine scope state session"
  scope_serve=0
  if test "$PHP_SCOPE_SERVE" != "no"; then
    scope_folders="$scope_folders serve"
    scope_serve=1
  fi
  scope_sources="core.c module.c $(cd "$scope_srcdir" && find $scope_folders -name '*.c' | sort | tr '\n' ' ')"
  PHP_SUBST([scope_folders])

  dnl The flags of CMakeLists.txt.
  PHP_NEW_EXTENSION([scope], [$scope_sources], [$ext_shared],,
    [-I@ext_srcdir@/../../include -DPHP_SCOPE_SERVE=$scope_serve -D_GNU_SOURCE -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1 -DSCOPE_NO_STATUS_WARNINGS -fvisibility=hidden -fno-strict-aliasing])
  for scope_folder in $(cd "$scope_srcdir" && find $scope_folders -type d ! -name .libs); do
    PHP_ADD_BUILD_DIR([$ext_builddir/$scope_folder])
  done

  dnl PHP_INSTALL_HEADERS cannot reach outside this folder.
  PHP_ADD_MAKEFILE_FRAGMENT
fi

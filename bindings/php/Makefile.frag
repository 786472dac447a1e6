scope_header_dir = $(INSTALL_ROOT)$(phpincludedir)/ext/scope

install-headers: install-scope-headers

install-scope-headers:
	@echo "Installing headers and stubs:     $(scope_header_dir)/"
	@$(mkinstalldirs) $(scope_header_dir)/scope $(scope_header_dir)/stubs
	@$(INSTALL_DATA) $(srcdir)/php_scope.h $(scope_header_dir)
	@$(INSTALL_DATA) $(srcdir)/../../include/scope/*.h* $(scope_header_dir)/scope
	@$(INSTALL_DATA) `find $(addprefix $(srcdir)/,$(scope_folders)) -name '*.stub.php'` $(scope_header_dir)/stubs

.PHONY: install-scope-headers

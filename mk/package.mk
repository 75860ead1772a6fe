# make install, uninstall, dist and deb.

PREFIX ?= /usr/local
PACKAGE := systole-$(VERSION)
RECURRENCES := $(wildcard recurrences/*.ure)

# The recipes take the place from the environment, where any character in it is only text.
export INSTALL_ROOT = $(DESTDIR)$(PREFIX)

.PHONY: install uninstall dist deb

install: $(BUILD)/systole
	mkdir -p "$$INSTALL_ROOT/bin" "$$INSTALL_ROOT/share/systole/recurrences" \
	    "$$INSTALL_ROOT/share/man/man1" "$$INSTALL_ROOT/share/bash-completion/completions"
	install -m 755 $< "$$INSTALL_ROOT/bin/systole"
	install -m 644 $(RECURRENCES) "$$INSTALL_ROOT/share/systole/recurrences"
	install -m 644 packaging/systole.1 "$$INSTALL_ROOT/share/man/man1"
	install -m 644 packaging/systole.bash "$$INSTALL_ROOT/share/bash-completion/completions/systole"

uninstall:
	for file in bin/systole share/man/man1/systole.1 share/bash-completion/completions/systole \
	    $(addprefix share/systole/,$(RECURRENCES)); do rm -f "$$INSTALL_ROOT/$$file"; done
	rmdir "$$INSTALL_ROOT/share/systole/recurrences" "$$INSTALL_ROOT/share/systole" 2>/dev/null || :

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(PACKAGE)/ -o $(BUILD)/$(PACKAGE).tar.gz HEAD

deb: $(BUILD)/systole
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) --no-print-directory -o $< install DESTDIR=$(BUILD)/deb PREFIX=/usr
	sh scripts/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

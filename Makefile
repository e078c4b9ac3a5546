PREFIX ?= /usr/local
BENCH ?= .

.PHONY: build shell test test-agents lint bench install

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/rein ./cmd/rein-hook

shell: build
	bin/rein shell

test:
	ci/test

test-agents:
	ci/test-agents

lint:
	ci/lint

bench:
	ci/bench '$(BENCH)'

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 0755 bin/rein bin/rein-hook "$(DESTDIR)$(PREFIX)/bin/"

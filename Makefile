# TESTFLAGS=-race turns the race detector on, as CI does.
TESTFLAGS ?=

SHELL := bash
.SHELLFLAGS := -o pipefail -c

VERSION ?= $(shell git describe --tags --always --dirty)
SYSTEMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build dist web test test-go test-example test-web lint lint-go lint-web conformance bench bench-go

build:
	CGO_ENABLED=0 go build -trimpath -o weir ./cmd/weir

# One source, version and Go give the same bytes on any machine.
dist:
	@[ -n '$(VERSION)' ] || { echo 'There is no repository to name the version. Give one: make dist VERSION=v1.2.3'; exit 1; }
	rm -rf dist && mkdir dist && cp LICENSE dist/
	for system in $(SYSTEMS); do \
		export GOOS=$${system%/*} GOARCH=$${system#*/} CGO_ENABLED=0 GOAMD64=v1 GOARM64=v8.0 GOFLAGS=-mod=readonly; \
		go build -trimpath -buildvcs=false -ldflags '-s -w -X github.com/weirflow/weir/internal/buildinfo.stamped=$(VERSION)' \
			-o "dist/weir_$(VERSION)_$${GOOS}_$$GOARCH$$(go env GOEXE)" ./cmd/weir || exit; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) weir_* > SHA256SUMS

# What this writes is committed, so that Go alone builds Weir.
web:
	cd web && npm ci && npm run types && npm run build

test: test-go test-example test-web

# RULES=1 also counts the rules that the tests prove, and fails unless they prove all.
test-go:
	go test $(TESTFLAGS) ./... $(if $(RULES),-json | go run ./internal/ledger)

# It is a module of its own, which builds and runs its own binary.
test-example:
	cd examples/custom && go test ./...

test-web:
	@if [ -d web/node_modules ] && { command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null; then \
		cd web && npm test && npm run e2e; \
	else \
		echo "SKIP: the web app's tests need Chromium, and 'npm ci' in web/."; [ -z "$$CI" ]; \
	fi

lint: lint-go lint-web

# A workspace lets one pass lint both modules, and so analyse what they share once.
# A cached finding names its file by full path, so each checkout needs a cache of its own.
lint-go: export GOLANGCI_LINT_CACHE = $(CURDIR)/.cache/golangci-lint
lint-go:
	mkdir -p .cache && cd .cache && rm -f go.work && GOWORK=$$PWD/go.work go work init .. ../examples/custom
	GOWORK=$(CURDIR)/.cache/go.work golangci-lint run ./... ./examples/custom/...
	go run ./internal/crosscheck darwin/arm64 windows/amd64
	go mod tidy -diff
	cd examples/custom && go mod tidy -diff

lint-web:
	cd web && npm run lint

conformance: RULES = 1
conformance: test-go

# BENCHFLAGS='-only weir,dbos -rounds 5' picks from it. The first run installs the peers.
bench: build
	go run ./bench/compare $(BENCHFLAGS)

bench-go:
	go test -run '^$$' -bench . -timeout 2h ./...

# TESTFLAGS=-race turns the race detector on, as CI does.
TESTFLAGS ?=

.PHONY: build test lint conformance bench

build:
	CGO_ENABLED=0 go build -trimpath -o weir ./cmd/weir

test:
	go test $(TESTFLAGS) ./...

lint:
	golangci-lint run
	go mod tidy -diff

# MISSING=1 also lists the rules that no test covers yet.
conformance:
	@go test -json $(TESTFLAGS) ./... | go run ./internal/ledger $(if $(MISSING),-missing)

bench:
	go test -run '^$$' -bench . ./...

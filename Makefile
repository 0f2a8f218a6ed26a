# -trimpath keeps paths out of the binary and lets every clone share one build cache.
export GOFLAGS := $(GOFLAGS) -trimpath

PACKAGES ?= ./...
BENCH    ?= .
TORTURE  ?= -seed=1 -operations=100000 -kills=200
PLANT    ?= all
ACCURACY ?= -seeds=10 -lines=10000
WITH_DB  := go run ./db/dbtest/withdb

.PHONY: build demo quick test lint generate bench accuracy torture torture-plants fixture dist clean help

build: ## the one binary, ./bursar
	go build -o bursar .

demo: build ## a sample prison to click through
	@scripts/need postgresql
	./bursar demo

quick: ## the rules alone: go vet and the tests of domain, with no database
	go vet ./domain/...
	go test ./domain/...

# Compiling, linting and the race detector otherwise spend much of their time collecting garbage.
test: export GOGC ?= 300
test: lint ## every check: lint, then tests with the race detector, real PostgreSQL and a real browser
	@scripts/need postgresql chromium fonts hledger
	@test -d ../shared || echo 'The three tests of sample files kept outside the repository, in ../shared, are skipped; go test -v names the files.'
	$(WITH_DB) go test -race -timeout 60m $(PACKAGES)

lint: ## generated code is current, go vet, golangci-lint with the import rules
	scripts/check-generated
	go vet $(PACKAGES)
	go tool -modfile=tools/lint.mod golangci-lint run $(PACKAGES)

generate: ## Go code from the templates
	go tool templ generate

bench: ## the ratios to pgbench, then each package's benchmarks; BENCH=pattern picks some of both
	@scripts/need postgresql
	go run ./web/bench -only '$(BENCH)'
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 60m $(PACKAGES)

accuracy: ## how many bank lines are booked unaided, and how many wrongly; ACCURACY=flags changes it
	@scripts/need postgresql
	go test ./web/accuracy -v -count=1 -timeout 1h -run TestAccuracy $(ACCURACY)

torture: ## a long seeded workload on two servers that are killed; TORTURE=flags changes it
	@scripts/need postgresql
	go test ./web/torture -v -count=1 -timeout 4h -run TestTorture $(TORTURE)

torture-plants: ## a short run for each planted bug, which the judge must catch; PLANT=name picks one
	@scripts/need postgresql
	go test ./web/torture -v -count=1 -timeout 1h -run TestJudgeCatches -plant=$(PLANT)

fixture: ## store what this code makes as a release's test fixture; RELEASE=1.2.3 names it
	@test -n "$(RELEASE)" || { echo 'name the release: make fixture RELEASE=1.2.3' >&2; exit 2; }
	@scripts/need postgresql
	go test ./web/releasetest -count=1 -v -run TestMakeFixture -release=$(RELEASE)

dist: ## archives for Linux and macOS, with checksums and licences, in dist/
	scripts/dist

clean: ## remove what build and dist made
	rm -rf bursar dist

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-15s %s\n", $$1, $$2 }'

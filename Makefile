PORT ?= 7891
GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
GOVULNCHECK_VERSION := v1.11.0
GOVULNCHECK := .cache/govulncheck-$(GOVULNCHECK_VERSION)/govulncheck
PLAYWRIGHT := node_modules/.bin/playwright test
EMBEDDED := cmd/internal/embedded
WASM := GOOS=js GOARCH=wasm

# Property tests try the same cases on every run. Set another seed to try others.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= 1

# Some npm packages ship Go files, which ./... would take for ours.
GO_DIRS = $(filter-out node_modules/ dist/ bin/ release/ test-results/,$(wildcard */))
packages = $(shell $(1) go list -e -f '{{if $(2)}}{{.Dir}}{{end}}' $(GO_DIRS:%=./%...) 2>/dev/null | grep -v /node_modules/)
ANY := or .GoFiles .TestGoFiles .XTestGoFiles
TESTS = $(1) go list -e -f '{{$$dir := .Dir}}{{range .TestGoFiles}}{{$$dir}}/{{.}} {{end}}{{range .XTestGoFiles}}{{$$dir}}/{{.}} {{end}}' $(GO_DIRS:%=./%...) 2>/dev/null
# Packages with a test file that only the js build has.
JS_TESTED = $(sort $(dir $(filter-out $(shell $(call TESTS,)),$(shell $(call TESTS,$(WASM))))))
# The packages that only one suite needs have a lock file of their own, in a folder below that suite's.
installs = $(patsubst %/package-lock.json,%/node_modules/.package-lock.json,$(wildcard $(1)/*/package-lock.json))

.PHONY: run build test test-go test-browser test-slow test-providers test-connections
.PHONY: release test-release test-faults test-live eval test-webcontainer compat bench lint audit vercel

run: build
	bin/tabwright serve --port $(PORT)

build: node_modules/.package-lock.json
	go run ./cmd/build
	go build -trimpath -o bin/tabwright ./cmd/tabwright

# Set GOOS and GOARCH for another system's program.
release: node_modules/.package-lock.json
	rm -rf release && mkdir release
	GOOS= GOARCH= go run ./cmd/build -out $(EMBEDDED)/dist
	tar -czf release/tabwright-static.tar.gz -C $(EMBEDDED)/dist .
	CGO_ENABLED=0 go build -tags release -trimpath -ldflags '-s -w' -o release/ ./cmd/tabwright
	mv $(EMBEDDED)/dist/third-party-notices.txt release/ && rm -r $(EMBEDDED)/dist

node_modules/.package-lock.json: package-lock.json
	@if [ -L node_modules ]; then echo "node_modules is a link; leaving it as it is"; else npm ci; fi

test: test-go test-browser

# Coverage is of the native build, by the tests of any package. It leaves out js-only files and TypeScript.
test-go: node_modules/.package-lock.json
	@mkdir -p .cache
	@go test -coverpkg=./runtime/...,./resources/...,./sandbox/... -coverprofile=.cache/coverage.out $(call packages,,$(ANY))
	@$(if $(JS_TESTED),$(WASM) go test -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(JS_TESTED))
	@go run ./cmd/coverage -min 85 .cache/coverage.out runtime resources sandbox

test-browser: build
	$(PLAYWRIGHT) --project=e2e

test-slow: build
	$(PLAYWRIGHT) --project=slow

test-providers: build $(call installs,e2e/providers)
	go test -count=1 -timeout=60m ./sandbox/remote/vendors -whole
	$(PLAYWRIGHT) --project=e2e e2e/conformance.spec.ts
	$(PLAYWRIGHT) --project=providers

test-connections: build relay $(call installs,e2e/connections)
	$(PLAYWRIGHT) --project=connections

e2e/%/node_modules/.package-lock.json: e2e/%/package-lock.json
	npm ci --prefix e2e/$*

# FAULT_SHARD=2/4 runs the second quarter of the browser's tests. Unbounded, a fuzzer spends its time shrinking inputs.
test-faults: build
	go test ./runtime/... ./resources/... ./sandbox/protocol -run 'Fault|Damage|Stall|TwoTabs|Lost|Cut|Saved'
	for package in runtime/model runtime/tools runtime/archive sandbox/protocol; do \
		go test ./$$package -run '^$$' -fuzz . -fuzztime $${FUZZ_TIME:-30s} -fuzzminimizetime 50x || exit; \
	done
	FAULT_KILLS=$${FAULT_KILLS:-200} $(PLAYWRIGHT) --project=faults --shard=$${FAULT_SHARD:-1/1}

test-release: build release $(call installs,e2e/release)
	$(PLAYWRIGHT) --project=release

test-live: build
	$(PLAYWRIGHT) --project=live

eval: build
	$(PLAYWRIGHT) --project=eval

test-webcontainer: build
	$(PLAYWRIGHT) --project=stackblitz

compat: build
	$(PLAYWRIGHT) --project=compat

bench: build
	$(PLAYWRIGHT) --project=bench

.PHONY: relay
relay:
	go run ./cmd/build -relay bin/relay

lint: node_modules/.package-lock.json $(GOLANGCI)
	@unformatted=$$(gofmt -l $(GO_DIRS) | grep -v /node_modules/); [ -z "$$unformatted" ] || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	@$(GOLANGCI) run $(call packages,,$(ANY))
	@$(WASM) $(GOLANGCI) run --tests=false --disable=unused $(call packages,$(WASM),.GoFiles)
	node_modules/.bin/biome ci --error-on-warnings
	git ls-files '*tsconfig.json' ':!:*/testdata/*' ':!:web/templates/*' | xargs -n 1 node_modules/.bin/tsc -p
	git ls-files .ci/run '*.sh' ':!:*/testdata/*' | xargs shellcheck

$(GOLANGCI):
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# Both tools ask a service, and fail without its answer. Set to offline, npm would pass without asking.
audit: $(GOVULNCHECK)
	@failed=; \
	check() { name=$$1; shift; echo "== $$name"; "$$@" || failed="$$failed\n  $$name"; }; \
	check "Go, native" $(GOVULNCHECK) $(GOVULNCHECK_FLAGS) $(call packages,,.GoFiles); \
	check "Go, js" env $(WASM) $(GOVULNCHECK) $(GOVULNCHECK_FLAGS) $(call packages,$(WASM),.GoFiles); \
	locks=$$(git ls-files '*package-lock.json') || exit; \
	for lock in $$locks; do \
		check $$lock npm audit --package-lock-only --include=dev --offline=false --prefix $$(dirname $$lock); \
	done; \
	[ -z "$$failed" ] || { printf "\nThese have a known vulnerability or could not be checked, as told above:$$failed\n"; exit 1; }

$(GOVULNCHECK):
	GOBIN="$(abspath $(@D))" go install golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK_VERSION)

vercel:
	go run ./cmd/build -vercel

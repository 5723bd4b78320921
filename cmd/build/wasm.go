package main

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func addPrograms(d *dist, extra sources) error {
	mains, err := filepath.Glob("wasm/*/*.go")
	if err != nil {
		return err
	}
	programs := sources{}
	for _, file := range mains {
		programs[filepath.Base(filepath.Dir(file))] = "./" + filepath.ToSlash(filepath.Dir(file))
	}
	delete(programs, "relay") // see buildRelay
	maps.Copy(programs, extra)
	for name, pkg := range programs {
		if pkg == "" {
			continue
		}
		program, err := compile(name, pkg)
		if err != nil {
			return fmt.Errorf("compiling %s: %w", pkg, err)
		}
		d.addHashed(name, ".wasm", program)
	}
	return nil
}

// notInlined are the packages whose size matters more than their speed: they mostly wait, or
// come with net/http and never run. Inlining would add a tenth to the download.
var notInlined = []string{
	"tabwright/app/...", "tabwright/runtime/...", "tabwright/resources/...", "tabwright/webcontainer-bridge/...",
	"tabwright/sandbox/remote/...", "tabwright/sandbox/host/...", "tabwright/sandbox/gateway",
	"github.com/maxence-charriere/go-app/...", "github.com/yuin/goldmark/...", "mvdan.cc/sh/v3/syntax",
	"tabwright/sandbox/builtin/npm", "tabwright/sandbox/builtin/shell/bash", "tabwright/sandbox/builtin/shell/files",
	"tabwright/sandbox/builtin/shell/system", "github.com/itchyny/...", "deps.dev/...",
	"net/...", "math/big", "encoding/asn1", "archive/...", "regexp/syntax", "fmt",
	"crypto/internal/fips140/nistec/...", "crypto/internal/fips140/edwards25519/...", "crypto/internal/fips140/mlkem",
	"crypto/internal/fips140/sha3", "crypto/internal/fips140/aes/...",
}

func compile(name, pkg string) ([]byte, error) {
	ldflags := "-s -w"
	if name == "app" {
		registry, err := defaultRegistry()
		if err != nil {
			return nil, err
		}
		ldflags += " -X main.defaultRegistry=" + registry
	}
	// Go skips the link when the last output is still in place and up to date.
	out := filepath.Join(".cache", "wasm", name+"-"+hash([]byte(pkg))+".wasm")
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags", ldflags, "-o", out}
	for _, pattern := range notInlined {
		args = append(args, "-gcflags", pattern+"=-l")
	}
	cmd := exec.Command("go", append(args, pkg)...)
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(out)
	if err != nil {
		return nil, err
	}
	return joinSegments(program)
}

func defaultRegistry() (string, error) {
	setting, err := exec.Command("npm", "config", "get", "registry").Output()
	if err != nil {
		// npm refuses to print a setting that holds a password, but hands it to the programs that it runs.
		setting, err = exec.Command("npm", "exec", "--offline", "--no-update-notifier", "-c",
			"node -p process.env.npm_config_registry").Output()
	}
	if err != nil {
		return "", fmt.Errorf("`npm config get registry` failed: %w", err)
	}
	return withoutCredentials(string(setting))
}

// withoutCredentials drops the parts of a registry's URL that can hold a secret.
func withoutCredentials(setting string) (string, error) {
	registry, err := url.Parse(strings.TrimSpace(setting))
	if err != nil || registry.Host == "" {
		// The parser's own error would print the credentials.
		return "", errors.New("npm's registry setting is not a URL; mend it with `npm config set registry`")
	}
	return (&url.URL{Scheme: registry.Scheme, Host: registry.Host, Path: registry.Path, RawPath: registry.RawPath}).
		String(), nil
}

//go:build linux

package vendors

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"tabwright/sandbox"
	"tabwright/sandbox/conformance"
	"tabwright/sandbox/remote"
	"tabwright/sandbox/remote/remotetest"
)

var whole = flag.Bool("whole", false, "run every case on every stand-in, as `make test-providers` does")

func conforms(t *testing.T, provider sandbox.Provider, cases []conformance.Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if err := c.Run(t.Context(), provider); err != nil {
				t.Error(err)
			}
		})
	}
}

// loser takes a sandbox away at the service, behind the provider's back.
type loser struct {
	remote.Provider
	lose func()
}

func (l loser) Lose(sandbox.Sandbox) error {
	l.lose()
	return nil
}

func TestConformance(t *testing.T) {
	forEach(t, func(r rig) {
		// The four share most of their code, so a quick run deals the cases out among them.
		var cases []conformance.Case
		for i, c := range conformance.All {
			if *whole || remotetest.Kinds[i%len(remotetest.Kinds)] == r.kind {
				cases = append(cases, c)
			}
		}
		conforms(r.T, loser{r.Provider, r.Lose}, cases)
	})
}

// TestHosted runs the suite on the real services that HOSTED names, which costs money. See docs/development.md.
func TestHosted(t *testing.T) {
	named := strings.FieldsFunc(os.Getenv("HOSTED"), func(r rune) bool { return r == ',' || r == ' ' })
	if len(named) == 0 {
		t.Skip("HOSTED names no service")
	}
	factories := Factories(remote.Config{Fetch: remotetest.HostedFetch(), Guest: remotetest.Guest})
	for _, kind := range named {
		t.Run(kind, func(t *testing.T) {
			if !slices.Contains(remotetest.Kinds, kind) {
				t.Fatalf("HOSTED may name %v", remotetest.Kinds)
			}
			setting := func(name string) string { return os.Getenv(strings.ToUpper(kind) + "_" + name) }
			provider, err := factories[kind](map[string]string{
				"url": setting("URL"), "apiKey": setting("API_KEY"), "image": setting("IMAGE"), "timeout": "5", "release": "delete",
			})
			if err != nil {
				t.Fatal(err)
			}
			conforms(t, provider, conformance.All)
		})
	}
}

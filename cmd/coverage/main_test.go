package main

import (
	"fmt"
	"strings"
	"testing"
)

const profile = `mode: set
tabwright/runtime/agent/loop.go:1.1,2.2 80 1
tabwright/runtime/agent/loop.go:3.1,4.2 5 0
tabwright/runtime/tools/grep.go:1.1,2.2 15 0
tabwright/runtime/store/storetest/store.go:1.1,2.2 900 1
tabwright/runtime/agent/loop.go:1.1,2.2 80 0
tabwright/runtime/agent/loop.go:3.1,4.2 5 1
tabwright/sandbox/sandbox.go:1.1,2.2 8499 1
tabwright/sandbox/sandbox.go:3.1,4.2 1501 0
tabwright/sandbox/conformance/files.go:1.1,2.2 900 1
`

func TestReport(t *testing.T) {
	for _, c := range []struct{ profile, folders, printed, failure string }{
		{profile, "runtime", "runtime     85.0% of 100 statements\n", "<nil>"},
		{
			profile, "sandbox runtime", "sandbox     84.9% of 10000 statements\nruntime     85.0% of 100 statements\n",
			"the coverage of sandbox is below 85%",
		},
		{profile, "run", "", "the profile has no statement of run"},
		{"", "runtime", "", "the profile has no statement of runtime"},
		{profile + "tabwright/runtime/a.go:1.1,2.2 3", "runtime", "", "not a line of a coverage profile"},
	} {
		var printed strings.Builder
		err := report(&printed, strings.NewReader(c.profile), strings.Fields(c.folders), 85)
		if printed.String() != c.printed || !strings.HasPrefix(fmt.Sprint(err), c.failure) {
			t.Errorf("%s: got %q and %v, want %q and %s", c.folders, printed.String(), err, c.printed, c.failure)
		}
	}
}

package workspace

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

// oneCase ends its sandboxes with the case, since each polls its folder until then.
type oneCase struct {
	testing.TB
	rt *rapid.T
}

func (c oneCase) Cleanup(fn func()) { c.rt.Cleanup(fn) }

func TestNoOrderOfEventsLosesAFile(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		t := oneCase{t, rt}
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(rt, "choice") }
		w, want := newWorld(t), map[string]string{}
		c := w.addCloud(t, map[string]string{"scope": pick("chat", "system"), "release": pick("pause", "delete", "keep")})
		d, tb := w.addDisk(t), w.create("cloud")
		// The browser and the sandbox have names of their own, so that every change must last.
		change := func(names ...string) sandbox.File {
			name, content := pick(names...), pick("", "1", "2")
			if want[name] = content; content == "" {
				delete(want, name)
				return removal(name)
			}
			return file(name, content)
		}
		check := func() {
			var files []string
			for _, name := range slices.Sorted(maps.Keys(want)) {
				files = append(files, name+"="+want[name])
			}
			expect(rt, "the sandbox", holds(must(tb.Sandbox(ctx))), strings.Join(files, "; "))
			must(0, tb.Save(ctx, nil))
			expect(rt, "the snapshot", tb.stored(), strings.Join(files, "; "))
		}
		for range rapid.IntRange(1, 12).Draw(rt, "steps") {
			switch on := tb.Status().Provider; pick("write", "command", "fault", "reload", "idle", "move", "collect") {
			case "write":
				must(0, tb.Write(ctx, []sandbox.File{change("a", "d/a")}, nil))
			case "command":
				must(0, must(tb.Sandbox(ctx)).Apply(ctx, change("b", "d/b")))
			case "fault":
				c.fail(sandbox.ErrUnreachable)
				must(0, tb.Save(ctx, nil))
				c.fail(nil)
			case "reload":
				// A machine that is found empty counts as wiped, and gets the saved files back.
				if on == "good" || len(want) == 0 {
					must(0, tb.Save(ctx, nil))
				}
				tb.Kill()
				tb = w.open(tb.id)
			case "idle":
				if b := tb.running(); b != nil {
					tb.retire(b)
				}
			case "move":
				to := pick("good", "cloud", "disk")
				if on != "disk" {
					must(0, gateway.Empty(ctx, d))
				}
				if review := must(tb.Move(ctx, to, "")); review != nil {
					expect(rt, "moved", must(tb.Move(ctx, to, review.Token)) == nil, true)
				}
			case "collect":
				must(0, tb.m.Collect(ctx))
			}
		}
		check()
		tb.Kill()
	})
}

package install

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"tabwright/sandbox"
)

func commandIn(dir, line string) sandbox.Command { return sandbox.Command{Dir: dir, Line: line} }

func TestWhatIsSaved(t *testing.T) {
	for line, want := range map[string]string{
		"install a":                           `{"dependencies":{"a":"^2.0.0"}}`,
		"install a@1.0.0 --save-dev":          `{"devDependencies":{"a":"^1.0.0"}}`,
		"install --save-dev --save-exact a@1": `{"devDependencies":{"a":"1.1.0"}}`,
		"install a@~1.0.0":                    `{"dependencies":{"a":"~1.0.0"}}`,
		"install a@1 --omit=dev":              `{"dependencies":{"a":"^1.1.0"}}`,
		"install b@npm:a@1 @s/c":              `{"dependencies":{"@s/c":"^0.1.0","b":"npm:a@^1.1.0"}}`,
		"install a@latest --save=false":       `{}`,
		"install a --dry-run":                 `{}`,
	} {
		r := newRig(t)
		for _, id := range []string{"a@1.0.0", "a@1.1.0", "a@2.0.0", "@s/c@0.1.0"} {
			r.publish(id, "")
		}
		r.write("package.json", "{}")
		r.npm(line)
		r.equal(line, strings.Join(strings.Fields(r.files()["package.json"]), ""), want)
	}
}

func TestPackageJSONKeepsItsForm(t *testing.T) {
	r := newRig(t)
	r.publish("a@1.0.0", "")
	const head = "{\r\n\t\"version\": \"1.0.0\",\r\n\t\"name\": \"é\",\r\n" +
		"\t\"scripts\": {\r\n\t\t\"z\": \"a && b\",\r\n\t\t\"a\": \"\"\r\n\t}"
	r.write("package.json", byteOrderMark+head+"\r\n}\r\n")
	r.npm("install a")
	r.equal("added", r.files()["package.json"], head+",\r\n\t\"dependencies\": {\r\n\t\t\"a\": \"^1.0.0\"\r\n\t}\r\n}\r\n")
	r.npm("uninstall a")
	r.equal("removed", r.files()["package.json"], head+"\r\n}\r\n")
}

func TestEachUpgradeChangesTheFileThatViteWatches(t *testing.T) {
	r := newRig(t)
	seen := map[string]bool{"": true}
	for _, id := range []string{"a@1.0.0", "a@1.1.0", "a@2.0.0"} {
		r.publish(id, "")
		r.npm("install " + id)
		now := r.files()[string(stamp)]
		if seen[now] {
			t.Errorf("after %s it holds %q again", id, now)
		}
		seen[now] = true
		r.npm("ci")
		r.equal("after the same tree", r.files()[string(stamp)], now)
	}
}

func TestLockIsHonoured(t *testing.T) {
	r := newRig(t)
	r.publish("c@1.0.0", "")
	r.publish("a@1.0.0", `"dependencies":{"c":"1"}`)
	r.npm("install a")
	r.publish("c@1.1.0", "")
	r.publish("a@1.1.0", `"dependencies":{"c":"1"}`)
	r.remove(modules)
	r.takeRequests()
	r.npm("install")
	r.equal("from the lock", r.installed(), "a@1.0.0 c@1.0.0")
	if requests := r.takeRequests(); len(requests) != 2 {
		t.Errorf("want the two tarballs only, got %v", requests)
	}
	r.npm("install a")
	r.equal("after asking by name", r.installed(), "a@1.1.0 c@1.0.0")

	r.write("package-lock.json", `{"lockfileVersion":1,"dependencies":{
		"a":{"version":"1.1.0","requires":{"c":"1"},"dependencies":{"c":{"version":"1.0.0"}}}}}`)
	r.npm("ci")
	r.equal("from a version 1 lock", r.installed(), "a>c@1.0.0 a@1.1.0")

	r.write("package.json", `{"dependencies":{"a":"2"}}`)
	r.fails("ci", "not in sync")
}

func TestCommandsComeAndGo(t *testing.T) {
	r := newRig(t)
	r.publish("@s/tool@1.0.0", `"bin":{"../../run":"./../bin/run.js"},"scripts":{"postinstall":"exit 1"}`,
		"bin/run.js", "")
	r.publish("a@1.0.0", "")
	r.write("node_modules/.cache/kept", "")
	if output := r.npm("install a @s/tool"); !strings.Contains(output, "install scripts are never run") {
		t.Errorf("no word of the script in:\n%s", output)
	}
	entries, err := r.box.Stat(t.Context(), "node_modules/.bin/run")
	if r.must(err); entries[0].Path != "node_modules/@s/tool/bin/run.js" || entries[0].Mode != 0o755 {
		t.Errorf("the command is %+v", entries[0])
	}
	r.write("node_modules/a/patch", "")
	r.npm("uninstall @s/tool")
	files := r.files()
	for name, want := range map[string]bool{".bin": false, "@s": false, ".cache/kept": true, "a/patch": true} {
		if _, got := files["node_modules/"+name]; got != want {
			t.Errorf("%s: present is %v", name, got)
		}
	}
}

func TestLenience(t *testing.T) {
	r := newRig(t)
	r.publish("host@1.0.0", "")
	r.publish("host@2.0.0", `"engines":["node"],"dependencies":[],"os":"linux"`)
	r.publish("lost@1.0.0", `"dependencies":{"tool":"1"}`)
	r.publish("tool@1.0.0", "")
	delete(r.served, "lost/-/lost-1.0.0.tgz")
	r.publish("a@1.0.0", `"peerDependencies":{"host":"1"},"optionalDependencies":{"absent":"1","lost":"1"},`+
		`"dependencies":{"inner":"1"},"bundleDependencies":true`, "node_modules/inner/package.json", `{"version":"1.0.0"}`)
	r.write("package.json", `{"dependencies":{"a":"1","host":"2"},"devDependencies":{"tool":"1"}}`)
	for range 2 {
		output := r.npm("install --omit=dev")
		r.equal("installed", r.installed(), "a>inner@1.0.0 a@1.0.0 host@2.0.0")
		for _, warning := range []string{"wants the peer host@1, but gets host@2.0.0", "absent@1", "lost@1"} {
			if !strings.Contains(output, warning) {
				t.Errorf("no %q in:\n%s", warning, output)
			}
		}
	}
}

func TestFailureChangesNothing(t *testing.T) {
	r := newRig(t)
	for _, id := range []string{"a@1.0.0", "good@1.0.0", "forged@1.0.0", "x@1.0.0", "x@2.0.0"} {
		r.publish(id, "")
	}
	r.served["forged/-/forged-1.0.0.tgz"] = r.served["good/-/good-1.0.0.tgz"]
	r.served["page"] = []byte("<html>")
	r.publish("escapes@1.0.0", "", "../../x", "")
	r.publish("git@1.0.0", `"dependencies":{"x":"github:a/b"}`)
	r.publish("bad-name@1.0.0", `"dependencies":{"../x":"npm:x@1"}`)
	for _, v := range [][2]string{{"1", "2"}, {"2", "1"}} {
		r.publish("p@"+v[0]+".0.0", `"dependencies":{"q":"`+v[0]+`"}`)
		r.publish("q@"+v[0]+".0.0", `"dependencies":{"p":"`+v[1]+`"}`)
	}
	r.fails("install", "no package.json")
	r.npm("install a")
	for operand, reason := range map[string]string{
		"forged": "integrity", "escapes": "leads out", "absent": "no such package", "a@9": `latest is "1.0.0"`,
		"git": "not from git", "user/repo": "not a package's name", "bad-name": "valid package name",
		"page": "not a list of versions", "p": "do not settle", "--global": "no global", "../x": "not a folder",
	} {
		r.fails("install good "+operand, reason)
	}
	r.onRequest = func(context.Context, string) error { return errors.New("no connection") }
	r.fails("ci", "no connection")
	r.onRequest = nil
	r.write("package-lock.json", `{"packages":{"node_modules/../x":{}}}`)
	r.fails("install", "no place for a package")
	r.write("package-lock.json", "{\n<<<<<<< HEAD")
	r.fails("install", "package-lock.json is not valid JSON: line 2")
}

func TestInterference(t *testing.T) {
	r := newRig(t)
	r.publish("a@1.0.0", "")
	r.publish("slow@1.0.0", "")
	r.write("package.json", "{}")
	waiting, givenUp := make(chan struct{}), make(chan struct{})
	r.onRequest = func(ctx context.Context, path string) error {
		if strings.HasPrefix(path, "slow/") {
			close(waiting)
			<-ctx.Done()
			close(givenUp)
		}
		return nil
	}
	before := r.files()
	process, err := r.box.Start(t.Context(), commandIn("", "install a slow"))
	r.must(err)
	<-waiting
	r.must(process.Kill(t.Context()))
	if <-givenUp; !maps.Equal(before, r.files()) {
		t.Error("a killed install has changed the project")
	}

	r = newRig(t)
	r.publish("a@1.0.0", "")
	r.write("package.json", "{}")
	r.onRequest = func(context.Context, string) error {
		r.write("package.json", `{"name":"edited"}`)
		return nil
	}
	output, _ := r.try(commandIn("", "install a"))
	if files := r.files(); !strings.Contains(output, "was changed during") || len(files) != 1 {
		t.Errorf("an edit during the install gave %v:\n%s", files, output)
	}
}

func TestBundledPackagesInNpmsLock(t *testing.T) {
	r := newRig(t)
	r.publish("a@1.0.0", `"dependencies":{"inner":"1"},"bundleDependencies":["inner"]`,
		"node_modules/inner/package.json", `{"version":"1.0.0"}`)
	r.write("package.json", `{"dependencies":{"a":"1"}}`)
	const lock = `{"packages":{"":{"dependencies":{"a":"1"}},
		"node_modules/a":{"version":"1.0.0","dependencies":{"inner":"1"},"bundleDependencies":["inner"]},
		"node_modules/a/node_modules/inner":{"version":"1.0.0","inBundle":true,"dependencies":{"absent":"1"}}}}`
	r.write("package-lock.json", lock)
	r.npm("install")
	r.equal("installed", r.installed(), "a>inner@1.0.0 a@1.0.0")
	r.equal("the lock", r.files()["package-lock.json"], lock)
}

func TestALockWithHashesButNoURLsAsksOnlyForWhatIsNotInTheUsualPlace(t *testing.T) {
	r := newRig(t)
	r.publish("@s/c@1.0.0", "")
	r.publish("a@1.0.0", `"dependencies":{"@s/c":"1"}`)
	r.npm("install a")
	r.write("package-lock.json", strings.ReplaceAll(r.files()["package-lock.json"], `"resolved"`, `"other"`))
	asked := func() string { return strings.Join(slices.Sorted(slices.Values(r.takeRequests())), " ") }
	asked()
	r.npm("ci")
	r.equal("requests", asked(), "@s/c/-/c-1.0.0.tgz a/-/a-1.0.0.tgz")

	r.served["a/-/moved.tgz"], r.served["a/-/a-1.0.0.tgz"] = r.served["a/-/a-1.0.0.tgz"], nil
	r.served["a"] = []byte(strings.ReplaceAll(string(r.served["a"]), "a-1.0.0.tgz", "moved.tgz"))
	r.npm("ci")
	r.equal("requests", asked(), "@s/c/-/c-1.0.0.tgz a a/-/a-1.0.0.tgz a/-/moved.tgz")
	r.equal("installed", r.installed(), "@s/c@1.0.0 a@1.0.0")

	r.served["a/-/moved.tgz"] = nil
	r.fails("ci", "a@1.0.0")
}

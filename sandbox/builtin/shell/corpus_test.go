package shell_test

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tabwright/sandbox"
	"tabwright/sandbox/builtin/builtintest"
	"tabwright/sandbox/builtin/git"
	"tabwright/sandbox/builtin/npm"
	"tabwright/sandbox/builtin/shell"
)

const patience = 30 * time.Second

type result struct {
	stdout, stderr string
	code           int
}

func newSandbox(t *testing.T) sandbox.Sandbox {
	programs := shell.Programs()
	maps.Copy(programs, npm.Programs())
	maps.Copy(programs, git.Programs())
	return builtintest.New(t, programs)
}

func run(t *testing.T, box sandbox.Sandbox, line string) (r result) {
	t.Helper()
	process, err := box.Start(t.Context(), sandbox.Command{Line: line, Env: map[string]string{"TZ": "UTC"}})
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _ = process.Kill(context.Background()) }).Stop()
	for chunk := range process.Output() {
		if chunk.Stderr {
			r.stderr += string(chunk.Data)
		} else {
			r.stdout += string(chunk.Data)
		}
	}
	if r.code, err = process.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

func runReal(t *testing.T, line string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	// The outer shell turns a death by signal into an exit code. Under nohup it would inherit ignored signals.
	cmd := exec.CommandContext(ctx, "env", "--default-signal", "bash", "-c", `umask 022; bash -c "$0"; exit $?`, line)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LANG=C.UTF-8", "TZ=UTC"}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func skipWithoutBash(t *testing.T) {
	if runReal(t, `((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502)) && ls --version | grep GNU`).code != 0 {
		t.Skip("the comparison needs bash 5.2 and GNU coreutils")
	}
}

func skipWithoutPrograms(t *testing.T, script string) {
	for _, match := range regexp.MustCompile(`(?m)^# needs: (.*)`).FindAllStringSubmatch(script, -1) {
		for name := range strings.FieldsSeq(match[1]) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skipf("this machine has no %s to compare with", name)
			}
		}
	}
}

// TestCorpus runs each case in the sandbox and in this machine's bash.
// docs/development.md#the-corpora describes the files.
func TestCorpus(t *testing.T) {
	skipWithoutBash(t)
	files, err := filepath.Glob("testdata/corpus/*.sh")
	if err != nil || len(files) == 0 {
		t.Fatal("no corpus", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sections := regexp.MustCompile(`(?m)^### `).Split(string(data), -1)
		t.Run(strings.TrimSuffix(filepath.Base(file), ".sh"), func(t *testing.T) {
			for _, section := range sections[1:] {
				title, body, _ := strings.Cut(section, "\n")
				t.Run(title, func(t *testing.T) {
					t.Parallel()
					script := sections[0] + body
					skipWithoutPrograms(t, script)
					got, want := run(t, newSandbox(t), script), runReal(t, script)
					if got.stdout != want.stdout || got.code != want.code {
						t.Errorf("%s\n--- sandbox: exit code %d\n%s%s--- bash: exit code %d\n%s%s",
							strings.TrimSpace(body), got.code, got.stdout, got.stderr, want.code, want.stdout, want.stderr)
					}
				})
			}
		})
	}
}

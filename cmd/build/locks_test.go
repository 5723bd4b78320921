package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// npm leaves out of a lock file the optional packages that its registry lacks, and `npm ci` then refuses the file.
func TestLockFilesHoldAllThatTheyName(t *testing.T) {
	root, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && notSource.MatchString(name) {
			return fs.SkipDir
		} else if err != nil || entry.Name() != "package-lock.json" {
			return err
		}
		data, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		var lock struct {
			Packages map[string]struct{ Dependencies, OptionalDependencies map[string]string }
		}
		if err := json.Unmarshal(data, &lock); err != nil {
			return err
		}
		checked++
		places := slices.Collect(maps.Keys(lock.Packages))
		for _, pkg := range lock.Packages {
			for _, needs := range []map[string]string{pkg.Dependencies, pkg.OptionalDependencies} {
				for need := range needs {
					if !slices.ContainsFunc(places, func(at string) bool { return strings.HasSuffix(at, "node_modules/"+need) }) {
						t.Errorf("%s lacks %s", name, need)
					}
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d lock files: %v", checked, err)
	}
}

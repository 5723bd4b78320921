package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"tabwright/sandbox/builtin/sys"
)

//go:embed prebundle/relocate.ts
var relocate string

// prebundle has Vite bundle a project's dependencies, which in a browser takes seconds. Snapshots leave Vite's cache
// out, so the result goes beside it, and the project's vite.config.js copies it in.
func prebundle(dir string) error {
	modules := filepath.Join(dir, "node_modules")
	hook := esbuild.Transform(relocate, esbuild.TransformOptions{Loader: esbuild.LoaderTS, Format: esbuild.FormatCommonJS})
	hookFile := filepath.Join(filepath.Dir(dir), "relocate.cjs")
	if err := os.WriteFile(hookFile, hook.Code, 0o644); err != nil {
		return err
	}
	vite := exec.Command("node", "--require", hookFile, filepath.Join(modules, "vite", "bin", "vite.js"), "optimize")
	vite.Dir = dir
	vite.Env = append(os.Environ(), "NODE_ENV=development", "FINAL_ROOT="+sys.Workspace)
	if output, err := vite.CombinedOutput(); err != nil {
		return fmt.Errorf("vite optimize: %w\n%s", err, output)
	}
	return os.Rename(filepath.Join(modules, ".vite"), filepath.Join(modules, ".vite-prebundled"))
}

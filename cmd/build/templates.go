package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const templateFolder = "web/templates"

// installedInSandbox is the template whose packages are native programs, and far too large to ship.
const installedInSandbox = "nextjs"

// addTemplates packs each workspace template with its dependencies, as template-NAME.HASH.tgz.
func addTemplates(d *dist) error {
	entries, err := os.ReadDir(templateFolder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		packed, err := packTemplate(filepath.Join(templateFolder, entry.Name()))
		if err != nil {
			return fmt.Errorf("the template %s: %w", entry.Name(), err)
		}
		d.addHashed("template-"+entry.Name(), ".tgz", packed)
	}
	return nil
}

// packTemplate keeps its result under the hash of the sources, which spares later builds the install.
func packTemplate(source string) ([]byte, error) {
	sources, err := pack(source)
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(filepath.Join(source, "package-lock.json"))
	if errors.Is(err, fs.ErrNotExist) || filepath.Base(source) == installedInSandbox {
		return sources, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	kept := filepath.Join(cache, "tabwright", "template-"+hash(append([]byte(relocate), sources...))+".tgz")
	if packed, err := os.ReadFile(kept); err == nil {
		return packed, nil
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o755); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(filepath.Dir(kept), "install-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }() // it is only a cache
	packed, err := install(source, filepath.Join(work, "project"))
	if err == nil {
		err = os.WriteFile(filepath.Join(work, "packed"), packed, 0o644)
	}
	if err != nil {
		return nil, err
	}
	return packed, os.Rename(filepath.Join(work, "packed"), kept)
}

// install packs a copy of the project with the packages that the built-in sandbox's own npm would give it.
func install(source, dir string) ([]byte, error) {
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		return nil, err
	}
	// The last option keeps this machine's registry out of npm's record of the install, by which Vite dates its bundles.
	npm := exec.Command("npm", "ci", "--include=dev", "--ignore-scripts", "--os=linux", "--cpu=wasm32", "--no-audit",
		"--omit-lockfile-registry-resolved")
	npm.Dir = dir
	if output, err := npm.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm ci: %w\n%s", err, output)
	}
	if _, err := os.Stat(filepath.Join(dir, "vite.config.js")); err == nil {
		if err := prebundle(dir); err != nil {
			return nil, err
		}
	}
	return pack(dir)
}

// pack gives the same bytes for the same files. It leaves out source maps, which are a third of a template's files.
func pack(dir string) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".map") {
			return err
		}
		return addFile(archive, root, name)
	})
	err = errors.Join(err, archive.Close(), zipper.Close())
	return packed.Bytes(), err
}

func addFile(archive *tar.Writer, root fs.FS, name string) error {
	info, err := fs.Lstat(root, name)
	if err != nil {
		return err
	}
	header, data := tar.Header{Name: name, Mode: 0o644}, []byte(nil)
	if info.Mode()&0o100 != 0 {
		header.Mode = 0o755
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		header.Typeflag = tar.TypeSymlink
		header.Linkname, err = fs.ReadLink(root, name)
	} else {
		data, err = fs.ReadFile(root, name)
	}
	header.Size = int64(len(data))
	if err == nil {
		err = archive.WriteHeader(&header)
	}
	if err == nil {
		_, err = archive.Write(data)
	}
	return err
}

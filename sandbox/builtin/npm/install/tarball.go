package install

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"tabwright/sandbox"
)

// maxUnpacked bounds one package's files.
const maxUnpacked = 1 << 30

// tarballPath maps a tarball's URL, on whichever registry, onto the one in use.
func tarballPath(name, resolved string) (string, error) {
	if address, err := url.Parse(resolved); err == nil && strings.HasPrefix(address.Scheme, "http") {
		if _, file, ok := strings.Cut(address.Path, "/"+name+"/-/"); ok {
			return name + "/-/" + file, nil
		}
	}
	return "", fmt.Errorf("%w: %q is not a tarball of the npm registry", errUnavailable, resolved)
}

// fetchPackage downloads and checks a package, and unpacks it into dir.
func (d disk) fetchPackage(ctx context.Context, name string, entry manifest, dir string) error {
	file, err := tarballPath(name, entry.text("resolved"))
	if err != nil {
		return err
	}
	if hashes := strings.Fields(entry.text("integrity")); len(hashes) > 0 {
		file += "#" + hashes[len(hashes)-1]
	}
	data, err := d.Download(ctx, file)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: the registry does not have its tarball (404)", errUnavailable)
	} else if err != nil {
		return err
	}
	return d.extract(ctx, data, entry, dir)
}

// extract checks a tarball and unpacks it into dir.
func (d disk) extract(ctx context.Context, data []byte, entry manifest, dir string) error {
	if err := checkIntegrity(data, entry.text("integrity")); err != nil {
		return err
	}
	if err := d.unpack(ctx, data, dir); err != nil {
		return fmt.Errorf("its tarball cannot be unpacked: %w", err)
	}
	return nil
}

// algorithms has the strongest first.
var algorithms = []struct {
	prefix string
	new    func() hash.Hash
}{{"sha512-", sha512.New}, {"sha384-", sha512.New384}, {"sha256-", sha256.New}, {"sha1-", sha1.New}}

// checkIntegrity follows Subresource Integrity: any one hash of the strongest algorithm given must match.
func checkIntegrity(data []byte, integrity string) error {
	given := strings.Fields(integrity)
	if len(given) == 0 {
		return nil
	}
	for _, algorithm := range algorithms {
		if !slices.ContainsFunc(given, func(item string) bool { return strings.HasPrefix(item, algorithm.prefix) }) {
			continue
		}
		sum := algorithm.new()
		sum.Write(data)
		got := algorithm.prefix + base64.StdEncoding.EncodeToString(sum.Sum(nil))
		if slices.Contains(given, got) {
			return nil
		}
		return fmt.Errorf("its tarball fails the integrity check: wanted %s but got %s", integrity, got)
	}
	return fmt.Errorf("its integrity %q uses no known hash", integrity)
}

// quickGunzip, if set, is several times as fast as Go's reader, but refuses the padding that some tars add.
var quickGunzip func(ctx context.Context, data []byte) io.ReadCloser

func (d disk) unpack(ctx context.Context, tarball []byte, dir string) error {
	if quickGunzip != nil {
		inflated := quickGunzip(ctx, tarball)
		err := d.untar(ctx, bufio.NewReaderSize(inflated, 64<<10), dir)
		if _ = inflated.Close(); err == nil || ctx.Err() != nil { // it was only read
			return err
		}
	}
	inflated, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return err
	}
	return d.untar(ctx, inflated, dir)
}

// untar drops the top folder and, as npm does, everything but regular files.
func (d disk) untar(ctx context.Context, inflated io.Reader, dir string) error {
	if err := d.mkdirAll(dir); err != nil {
		return err
	}
	var content []byte
	var total int64
	for archive := tar.NewReader(inflated); ctx.Err() == nil; {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if total += header.Size; header.Size > sandbox.MaxFileSize || total > maxUnpacked {
			return errors.New("it holds a file over 128 MiB, or more than 1 GiB in all")
		}
		_, name, _ := strings.Cut(strings.TrimPrefix(header.Name, "./"), "/")
		if slices.Contains(strings.Split(header.Name, "/"), "..") {
			return fmt.Errorf("%q leads out of the package", header.Name)
		} else if header.Typeflag != tar.TypeReg || name == "" {
			continue
		}
		content = slices.Grow(content[:0], int(header.Size))[:header.Size]
		if _, err := io.ReadFull(archive, content); err != nil {
			return err
		}
		if err := d.writeFile(path.Join(dir, name), content, fs.FileMode(header.Mode)&0o111|0o644); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

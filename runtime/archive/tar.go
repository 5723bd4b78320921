package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"tabwright/sandbox"
)

const tarBlock = 512

func isTar(start []byte) bool { return len(start) >= tarBlock && string(start[257:262]) == "ustar" }

func (u *upload) tgz(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	// Headers and padding count for nothing against MaxSize, so they need a bound of their own.
	bounded := &io.LimitedReader{R: unzipped, N: MaxSize + 4*tarBlock*MaxEntries}
	r := bufio.NewReader(bounded)
	if start, err := r.Peek(tarBlock); err != nil && err != io.EOF {
		return damaged(err)
	} else if !isTar(start) {
		return errNoArchive
	}
	if err = u.tar(r); err == nil {
		// The checksum comes last. Whatever follows it is a tape's padding.
		if _, err = io.Copy(io.Discard, r); errors.Is(err, gzip.ErrHeader) {
			err = nil
		} else if err != nil {
			err = damaged(err)
		}
	}
	if bounded.N == 0 {
		return ErrTooLarge
	}
	return err
}

// Stream calls add with each file of a tar archive of our own as it comes, and keeps none.
// So it unwraps no folder, and knows no hard link.
func Stream(r io.Reader, add func(sandbox.File) error) error {
	var u upload
	buffered := bufio.NewReaderSize(r, 64<<10)
	err := u.tarThen(buffered, func() error {
		if len(u.files) == 0 {
			return nil
		}
		file := u.files[0]
		u.files, u.placed = nil, nil
		return add(file)
	})
	if err == nil {
		_, err = readAll(buffered, 0)
	}
	return err
}

func (u *upload) tar(r io.Reader) error { return u.tarThen(r, func() error { return nil }) }

// tarThen calls after when it has taken an entry.
func (u *upload) tarThen(r io.Reader, after func() error) error {
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return damaged(err)
		}
		if err := u.tarEntry(header, archive); err != nil {
			return err
		} else if err := after(); err != nil {
			return err
		}
	}
}

func (u *upload) tarEntry(header *tar.Header, content io.Reader) error {
	e := sandbox.Entry{Path: header.Name, Mode: fs.FileMode(header.Mode).Perm()}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		e.Kind, e.Size = sandbox.Regular, header.Size
	case tar.TypeDir:
		e.Kind = sandbox.Dir
	case tar.TypeSymlink:
		e.Kind, e.Mode, e.Target = sandbox.Symlink, 0, header.Linkname
	case tar.TypeLink:
		target, err := u.pathOf(header.Linkname)
		if err != nil || sandbox.InBuildCache(header.Name) {
			return err
		}
		first, ok := u.placed[target]
		if !ok {
			return fmt.Errorf("%q is a hard link to %q, which it does not hold", header.Name, header.Linkname)
		}
		e, content = u.files[first.index].Entry, bytes.NewReader(u.files[first.index].Data)
		e.Path = header.Name
	default: // a device, a pipe, or the note with which git archive names its commit
		return u.admit(sandbox.Entry{Path: header.Name, Size: header.Size})
	}
	if err := u.admit(e); err != nil {
		return err
	}
	data, err := readAll(content, e.Size)
	if err != nil {
		return err
	}
	return u.add(e, data)
}

package gateway

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"tabwright/sandbox"
)

// What one round trip of ReadEach carries, unless a single file is larger.
const batchBytes, batchFiles = 2 << 20, 500

// ErrFolder is why a folder cannot be read or written as a file.
var ErrFolder = errors.New("it is a folder")

// Source is the reading half of a sandbox, which a snapshot can stand in for.
type Source interface {
	Stat(ctx context.Context, paths ...string) ([]sandbox.Entry, error)
	List(ctx context.Context, dirs ...string) ([]sandbox.Entry, error)
	Read(ctx context.Context, paths ...string) ([]sandbox.File, error)
}

// Read returns a regular file under its resolved path.
func Read(ctx context.Context, source Source, path string) (sandbox.File, error) {
	var files []sandbox.File
	entries, err := source.Stat(ctx, path)
	if err == nil && len(entries) == 1 {
		files, err = source.Read(ctx, entries[0].Path)
	}
	switch {
	case err != nil:
		return sandbox.File{}, err
	case len(files) == 1 && files[0].Kind == sandbox.Regular:
		return files[0], nil
	case len(files) == 1 && files[0].Kind == sandbox.Dir:
		return sandbox.File{}, &fs.PathError{Op: "read", Path: path, Err: ErrFolder}
	}
	return sandbox.File{}, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
}

// Write makes a regular file with that content. Unlike Apply, it writes through a link and replaces no folder.
func Write(ctx context.Context, box sandbox.Sandbox, path string, data []byte) error {
	if len(data) > sandbox.MaxFileSize {
		return &fs.PathError{Op: "write", Path: path, Err: sandbox.ErrTooLarge}
	}
	entries, err := box.Stat(ctx, path)
	if err != nil {
		return err
	} else if len(entries) == 1 && entries[0].Kind == sandbox.Dir {
		return &fs.PathError{Op: "write", Path: path, Err: ErrFolder}
	} else if len(entries) == 1 && entries[0].Kind == sandbox.Regular {
		path = entries[0].Path
	}
	entry := sandbox.Entry{Path: path, Kind: sandbox.Regular, Size: int64(len(data))}
	return box.Apply(ctx, sandbox.File{Entry: entry, Data: data})
}

// Upload is Write from a stream. The file appears whole or not at all, so the stream is read first.
func Upload(ctx context.Context, box sandbox.Sandbox, path string, from io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(from, sandbox.MaxFileSize+1))
	if err != nil {
		return err
	}
	return Write(ctx, box, path, data)
}

// Download is Read to a stream.
func Download(ctx context.Context, source Source, path string, to io.Writer) error {
	file, err := Read(ctx, source, path)
	if err == nil {
		_, err = to.Write(file.Data)
	}
	return err
}

// ReadEach streams the regular files among entries to visit, until that returns
// false. It returns the paths of those that are larger than maxSize, and so were not read.
func ReadEach(ctx context.Context, source Source, entries []sandbox.Entry, maxSize int64, visit func(sandbox.File) bool,
) (tooLarge []string, err error) {
	for len(entries) > 0 {
		var names []string
		for size := int64(0); len(entries) > 0 && size < batchBytes && len(names) < batchFiles; entries = entries[1:] {
			if e := entries[0]; e.Size > maxSize {
				tooLarge = append(tooLarge, e.Path)
			} else if e.Kind == sandbox.Regular {
				names, size = append(names, e.Path), size+e.Size
			}
		}
		files, err := source.Read(ctx, names...)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !visit(file) {
				return tooLarge, nil
			}
		}
	}
	return tooLarge, nil
}

// Walk streams what lies below dir, a depth at a time and without build caches.
// It goes on into the folders among the entries that visit returns.
func Walk(ctx context.Context, source Source, dir string, visit func([]sandbox.Entry) ([]sandbox.Entry, error)) error {
	for dirs := []string{dir}; len(dirs) > 0; {
		entries, err := listPresent(ctx, source, dirs)
		if err == nil {
			entries, err = visit(slices.DeleteFunc(entries, func(e sandbox.Entry) bool {
				return sandbox.InBuildCache(e.Path)
			}))
		}
		if err != nil {
			return err
		}
		dirs = nil
		for _, e := range entries {
			if e.Kind == sandbox.Dir {
				dirs = append(dirs, e.Path)
			}
		}
	}
	return nil
}

// listPresent passes over a folder that a process has just removed, or that its owner keeps private.
func listPresent(ctx context.Context, source Source, dirs []string) ([]sandbox.Entry, error) {
	half := len(dirs) / 2
	if len(dirs) <= batchFiles {
		entries, err := source.List(ctx, dirs...)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) || dirs[0] == "." {
			return entries, err
		} else if half == 0 {
			return nil, nil
		}
	}
	first, err := listPresent(ctx, source, dirs[:half])
	if err != nil {
		return nil, err
	}
	second, err := listPresent(ctx, source, dirs[half:])
	return append(first, second...), err
}

// List returns all that Walk finds, parents first.
func List(ctx context.Context, source Source, dir string) (all []sandbox.Entry, err error) {
	err = Walk(ctx, source, dir, func(entries []sandbox.Entry) ([]sandbox.Entry, error) {
		all = append(all, entries...)
		return entries, nil
	})
	return all, err
}

// Query is a search through the lines of files.
type Query struct {
	Pattern *regexp.Regexp
	Files   []sandbox.Entry
	MaxSize int64
	// Text returns a file's text with LF line ends. A file that it refuses is passed over.
	Text func(data []byte) (string, error)
}

// Match is a line that a search has found.
type Match struct {
	Path   string
	Number int // from 1
	Line   string
	Offset int // of the match in the line, in bytes
}

// SearchEach streams the matches to found, until that returns false. It returns the files that were too large.
func SearchEach(ctx context.Context, source Source, q Query, found func(Match) bool) (tooLarge []string, err error) {
	literal, _ := q.Pattern.LiteralPrefix()
	return ReadEach(ctx, source, q.Files, q.MaxSize, func(file sandbox.File) bool {
		text, err := q.Text(file.Data)
		if err != nil || !strings.Contains(text, literal) {
			return true
		}
		number := 0
		for line := range strings.Lines(text) {
			line, number = strings.TrimSuffix(line, "\n"), number+1
			if at := q.Pattern.FindStringIndex(line); at != nil && !found(Match{file.Path, number, line, at[0]}) {
				return false
			}
		}
		return true
	})
}

// Search returns the first matches, up to a limit.
func Search(ctx context.Context, source Source, q Query, limit int) (matches []Match, err error) {
	_, err = SearchEach(ctx, source, q, func(m Match) bool {
		matches = append(matches, m)
		return len(matches) < limit
	})
	return matches, err
}

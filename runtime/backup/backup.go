// Package backup reads and writes the one file that holds all of a browser's work.
// docs/storage.md#backups has the format.
package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tabwright/runtime/api"
	"tabwright/runtime/model"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

const (
	markName, version = "tabwright-backup", "1\n"
	indexName         = "index.json"
	// maxRecords bounds what a restore holds in memory, and maxUnpacked all that it unpacks, in bytes.
	maxRecords  = 1 << 30
	maxUnpacked = 8 << 30
	// overhead is what an entry counts for beside its value.
	overhead = 512
)

// ErrTooLarge is why a backup is neither made nor restored.
var ErrTooLarge = errors.New(
	"a backup holds up to 512 MiB packed, 8 GiB unpacked and 1 GiB of chats. Export and delete some workspaces first")

var (
	errForeign = errors.New("this file is not a Tabwright backup, and nothing was restored")
	errNewer   = errors.New("a newer Tabwright has made this backup. Update, and try again")
	errDamaged = errors.New("this backup is damaged or incomplete, and nothing was restored. Copy or make it again")
)

// ChatTables are those whose keys start with a chat's ID.
var ChatTables = []store.Table{store.Chats, store.Events, store.Resources}

// Index is what a backup holds beside its chats and files.
type Index struct {
	Date       string               `json:"date"`
	Settings   api.Settings         `json:"settings"`
	Endpoints  []model.Endpoint     `json:"endpoints"`
	Notes      []api.Note           `json:"notes"`
	Workspaces map[string]Workspace `json:"workspaces"`
}

// Workspace is one of a backup's workspaces.
type Workspace struct {
	workspace.Seed
	Name string `json:"name,omitempty"`
}

// meter holds writing and reading to the same limits, so that whatever is written can be restored.
type meter struct{ records, all int64 }

func (m *meter) count(name string, size int64) error {
	if m.all += size + overhead; !strings.HasPrefix(name, string(store.Blobs)+"/") {
		m.records += size + overhead
	}
	if size > sandbox.MaxFileSize || m.records > maxRecords || m.all > maxUnpacked {
		return ErrTooLarge
	}
	return nil
}

// Writer makes a backup in memory.
type Writer struct {
	meter
	out     bytes.Buffer
	packer  *gzip.Writer
	entries *tar.Writer
}

// NewWriter starts a backup.
func NewWriter() *Writer {
	w := &Writer{}
	w.packer, _ = gzip.NewWriterLevel(&w.out, gzip.BestSpeed) // the level is valid
	w.entries = tar.NewWriter(w.packer)
	_ = w.write(markName, []byte(version)) // within every limit
	return w
}

func (w *Writer) write(name string, value []byte) error {
	if err := w.count(name, int64(len(value))); err != nil || w.out.Len() > api.MaxBackupSize {
		return ErrTooLarge
	}
	err := w.entries.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(value))})
	if err == nil {
		_, err = w.entries.Write(value)
	}
	return err
}

// Add adds a blob, or a record of a chat.
func (w *Writer) Add(table store.Table, r store.Record) error {
	return w.write(string(table)+"/"+r.Key, r.Value)
}

// Finish returns the file.
func (w *Writer) Finish(index Index) ([]byte, error) {
	value, err := json.Marshal(index)
	if err == nil {
		err = errors.Join(w.write(indexName, value), w.entries.Close(), w.packer.Close())
	}
	if err == nil && w.out.Len() > api.MaxBackupSize {
		err = ErrTooLarge
	}
	return w.out.Bytes(), err
}

// Contents is a whole backup less its blobs.
type Contents struct {
	Index
	// Chats holds each chat's records by its ID, with the ID cut from the start of their keys.
	Chats map[string]store.Batch
}

// Read gives each blob to add. It returns the rest only if the file's checksum, which is at its end, is right.
func Read(data []byte, add func(blob []byte) error) (Contents, error) {
	c := Contents{Chats: map[string]store.Batch{}}
	if len(data) > api.MaxBackupSize {
		return c, ErrTooLarge
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return c, errForeign
	}
	var size meter
	for entries, first := tar.NewReader(unpacked), true; ; first = false {
		header, err := entries.Next()
		if first && (err != nil || header.Name != markName) {
			return c, errForeign
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return c, errDamaged
		} else if err := size.count(header.Name, header.Size); err != nil {
			return c, err
		}
		value := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, value); err != nil {
			return c, errDamaged
		}
		if err := c.take(header.Name, value, add); err != nil {
			return c, err
		}
	}
	const padding = 1 << 20 // tar programs round a file up
	if _, err := io.CopyN(io.Discard, unpacked, padding); !errors.Is(err, io.EOF) || !c.whole() {
		return c, errDamaged
	}
	return c, nil
}

func (c *Contents) take(name string, value []byte, add func([]byte) error) error {
	table, key, _ := strings.Cut(name, "/")
	chat, _, _ := strings.Cut(strings.Replace(key, ".", "/", 1), "/")
	switch {
	case name == markName && string(value) != version:
		return errNewer
	case name == markName, name == indexName && json.Unmarshal(value, &c.Index) == nil:
	case store.Table(table) == store.Blobs:
		if err := add(value); err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
	case slices.Contains(ChatTables, store.Table(table)) && IsID(chat) && isKey(key):
		c.Chats[chat] = append(c.Chats[chat], store.Put(store.Table(table), key[len(chat):], value))
	default:
		return errDamaged
	}
	return nil
}

// whole reports whether there is an index, and nothing in it could end up in another record's key.
func (c *Contents) whole() bool {
	for id, w := range c.Workspaces {
		if !IsID(id) || slices.ContainsFunc(append(w.Kept, w.Root), func(root string) bool {
			_, _, ok := snapshot.CutRoot("/" + root)
			return !ok && root != ""
		}) {
			return false
		}
	}
	return c.Date != ""
}

// IsID reports whether a text could be one of the program's own IDs.
func IsID(id string) bool {
	return id != "" && len(id) <= 64 && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

func isKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

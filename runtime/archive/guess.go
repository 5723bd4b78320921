package archive

import (
	"archive/zip"
	"bytes"

	"golang.org/x/text/encoding/charmap"
)

// GuessedName returns a name that Read could only take for code page 437, if the archive has one.
// Some names in Shift JIS or GBK give Latin letters there too, and nothing tells them apart.
func GuessedName(data []byte) string {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return ""
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return ""
	}
	for _, file := range archive.File {
		if name, _ := nameOf(&file.FileHeader); name != file.Name {
			if guess, _ := charmap.CodePage437.NewDecoder().String(file.Name); guess == name {
				return name
			}
		}
	}
	return ""
}

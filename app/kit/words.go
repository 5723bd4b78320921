package kit

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"tabwright/app/i18n"
	"tabwright/resources"
	"tabwright/runtime/api"
)

// Count returns "1 file" or "3 files". The noun must be a literal, so that its translation is asked for.
func Count(n int, noun string) string {
	return i18n.N(n, "%d "+noun, "%d "+noun+"s")
}

// Size returns a number of bytes in the largest unit that it fills.
func Size(bytes int64) string {
	size, unit := float64(bytes), ""
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size < 1024 {
			break
		}
		size, unit = size/1024, larger
	}
	if unit == "" {
		return Count(int(bytes), "byte")
	}
	return fmt.Sprintf("%.1f %s", size, unit)
}

// Sentence translates an error's text, and makes it fit to stand alone.
func Sentence(text string) string {
	if translated := i18n.Message(text); translated != text {
		return translated
	}
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(Capital(text), ".") + "."
}

// Capital returns a text with its first letter in upper case.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// About says what an attachment is.
func About(info resources.Info) string {
	size := Size(int64(info.Size))
	switch {
	case info.Problem != "":
		return i18n.T("%s, not readable: %s", size, i18n.Message(info.Problem))
	case info.Garbled:
		return i18n.T("%s, not UTF-8: some characters cannot be read", size)
	case info.Pages > 0:
		return size + ", " + Count(info.Pages, "page")
	}
	return size
}

// Identity returns a value for Do's captured that differs between two pointers.
func Identity(pointer any) string { return fmt.Sprintf("%p", pointer) }

// Title returns what a chat is called.
func Title(chat api.Chat) string { return cmp.Or(chat.Title, i18n.T("Untitled")) }

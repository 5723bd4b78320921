package preview

import (
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"tabwright/runtime/api"
	"tabwright/runtime/awake"
)

const (
	// editPatience is the most that an edit waits for its page.
	editPatience = 8 * time.Second
	// headStart is the time that a server has to notice an edit and update the user's page, which the loading of a
	// second one would hold up.
	headStart = 200 * time.Millisecond
)

var (
	// webFile matches what a page is made of, and serverTemplate the HTML that is no page until a server fills it in.
	webFile        = regexp.MustCompile(`\.(html?|css|s[ac]ss|less|[cm]?[jt]sx?|json|vue|svelte|astro|ejs|hbs|pug)$`)
	notForPages    = regexp.MustCompile(`(^|/)(node_modules|tests?|__tests__)/|\.(test|spec|d)\.\w+$|(^|/)package\.json$`)
	serverTemplate = regexp.MustCompile(`(^|/)(templates|views|partials|_layouts|_includes)/`)
	// shifting matches the parts of an error that an unrelated edit changes.
	shifting = regexp.MustCompile(`, line \d+|:\d+(:\d+)?|[?&][tv]=\w+`)
)

// Effect is what an edit has done to a page.
type Effect struct {
	Address string
	// New holds the errors that the page's last load did not have. First is set if there was none to compare with.
	New   []api.PageNote
	First bool
	// Mended is set if the last load had errors, and this one has none.
	Mended bool
}

func errorKey(note api.PageNote) string { return shifting.ReplaceAllString(note.Text, "") }

func errorKeys(notes []api.PageNote) (keys []string) {
	for _, note := range notes {
		if note.IsError() {
			keys = append(keys, errorKey(note))
		}
	}
	return keys
}

// uses reports whether the page among the files has asked for one of that name. A host adds .html and index.html, and
// looks in several folders, so names are all that can be compared.
func (v *Viewer) uses(file string) bool {
	name := strings.ToLower(path.Base(file))
	for asked := range v.fetched {
		if base := path.Base(asked); base == name || base+".html" == name ||
			strings.HasSuffix(asked, "/") && strings.HasPrefix(name, "index.htm") {
			return true
		}
	}
	return false
}

// affected returns the page that an edit of the file may have changed, or no address.
func (v *Viewer) affected(ctx context.Context, file string) (address string, port int) {
	name := strings.ToLower(file)
	if !webFile.MatchString(name) || notForPages.MatchString(name) || v.looks.watcher() == nil {
		return "", 0
	}
	shown := v.last.Address != "" && v.last.Failure == ""
	switch port := v.port(); {
	case shown && v.last.Port == 0 && !v.last.Unbuilt && v.uses(file) && !isPage(name):
		return v.last.Address, 0
	case shown && port != 0 && port == v.last.Port:
		return v.last.Address, 0
	case port != 0:
		return "/", port
	case isPage(name) && !serverTemplate.MatchString(name):
		return fileAddress(file), 0
	}
	// A page further down is more often a library's docs than the project.
	pages, _ := Pages(ctx, v.project) // the edit has succeeded, whatever becomes of this
	if len(pages) == 0 || strings.Contains(pages[0], "/") || shown && v.last.Address == fileAddress(pages[0]) {
		return "", 0
	}
	return fileAddress(pages[0]), 0
}

func isPage(name string) bool { return strings.HasPrefix(path.Ext(name), ".htm") }

// AfterEdit loads the page that an edit may have changed, and tells how it went. Where there is no such page, or none
// that can be looked into, the effect is empty. Pages come from the snapshot, which save must bring up to date.
func (v *Viewer) AfterEdit(ctx context.Context, file string, save func(context.Context) error) Effect {
	address, port := v.affected(ctx, file)
	if address == "" || save(ctx) != nil {
		return Effect{}
	}
	if port != 0 || v.last.Port != 0 {
		time.Sleep(headStart)
	}
	ctx, cancel := awake.WithTimeout(ctx, editPatience)
	defer cancel()
	known := maps.Clone(v.known)
	err := v.load(ctx, address, port, v.phone)
	notes := v.Notes(true)
	if errors.Is(err, ErrHung) {
		notes = append(notes, api.PageNote{Kind: api.NoteProblem, Text: err.Error()})
	} else if v.last.Unbuilt || v.last.Failure != "" {
		return Effect{}
	}
	before, compared := known[v.last.Address]
	now := errorKeys(notes)
	effect := Effect{Address: v.last.Address, First: !compared, Mended: err == nil && len(before) > 0 && len(now) == 0}
	for _, note := range notes {
		if note.IsError() && !slices.Contains(before, errorKey(note)) {
			effect.New, before = append(effect.New, note), append(slices.Clip(before), errorKey(note))
		}
	}
	// A load that was cut short does not show that the earlier errors are gone.
	if err != nil {
		v.known[v.last.Address] = before
	}
	return effect
}

package kernel

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"tabwright/sandbox/builtin/vfs"
	"tabwright/sandbox/builtin/vfs/buffer"
)

// maxWatchBacklog is how many unread bytes a watch holds before it drops events.
const maxWatchBacklog = 16 << 20

// A watcher reads as a line of JSON for each change at or below a path.
type watcher struct {
	stream
	kernel    *Kernel
	path      string
	recursive bool
	last      [2]string
}

func (k *Kernel) watch(c *call) error {
	if err := k.roomFor(c.process, 1); err != nil {
		return err
	}
	_, real, err := k.tree.Locate(c.strs[0], true)
	if err != nil {
		return err
	}
	w := &watcher{stream: stream{in: &pipe{}}, kernel: k, path: real, recursive: c.int(0) != 0}
	k.watchers[real] = append(k.watchers[real], w)
	c.answerNums(c.process.install(describe(w)))
	return nil
}

func (w *watcher) release() {
	w.stream.release()
	all := w.kernel.watchers
	all[w.path] = slices.DeleteFunc(all[w.path], func(other *watcher) bool { return other == w })
	if len(all[w.path]) == 0 {
		delete(all, w.path)
	}
}

// A CachingMachine is one whose processes remember what they have learnt of the file tree.
type CachingMachine interface {
	Machine
	// TreeChanged is called before the call that made the change is answered.
	TreeChanged()
}

func (k *Kernel) notifyWatchers(kind vfs.ChangeKind, changed string) {
	if caching, ok := k.machine.(CachingMachine); ok {
		caching.TreeChanged()
	}
	if len(k.watchers) == 0 {
		return
	}
	event := "change"
	if kind == vfs.Created || kind == vfs.Removed {
		event = "rename"
	}
	for _, w := range k.watchers[changed] {
		w.send(event, path.Base(changed))
	}
	for end, direct := len(changed), true; end > 0; direct = false {
		end = strings.LastIndexByte(changed[:end], '/')
		for _, w := range k.watchers[changed[:max(end, 1)]] {
			if direct || w.recursive {
				w.send(event, changed[end+1:])
			}
		}
	}
}

func (w *watcher) send(event, name string) {
	entry := [2]string{event, name}
	// As with inotify, a repeat of an event that is still unread adds nothing.
	if unread := w.in.unread(); unread > maxWatchBacklog || unread > 0 && entry == w.last {
		return
	}
	line, _ := json.Marshal(entry) // strings always encode
	buffer.Borrow(append(line, '\n'), func(data buffer.Span) {
		if w.in.put(data) == nil {
			w.last = entry
		}
	})
	w.in.readers.wake()
}

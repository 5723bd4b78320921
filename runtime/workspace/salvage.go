package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"tabwright/runtime/archive"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// Salvaged says how an export of a damaged workspace falls short.
type Salvaged struct {
	Lost []string // as snapshot.Salvage names them
	// Earlier is set if the newest snapshot was out of reach, and another has taken its place.
	Earlier bool
}

// Salvage is Export for a workspace whose storage is damaged or out of reach.
// It changes nothing, since a folder on disk or
// a remote sandbox would follow a mended snapshot and lose its own good copy. The earlier roots come newest first.
func (m *Manager) Salvage(ctx context.Context, id string, earlier []string, out io.Writer) (result Salvaged, err error) {
	err = archive.Write(out, func(add func(sandbox.File) error) error {
		if box := m.workspace(id).running(); box != nil {
			return snapshot.Walk(ctx, box.patient, add)
		}
		return m.withBlobs(ctx, func() error {
			values, err := m.Store.Get(ctx, store.Workspaces, id)
			if err != nil {
				return err
			}
			var stored record
			_ = json.Unmarshal(values[0], &stored) // a damaged record names no root
			for i, root := range append([]string{stored.Root}, earlier...) {
				result.Earlier = i > 0
				if result.Lost, err = snapshot.Salvage(ctx, m.Store, root, add); !errors.Is(err, snapshot.ErrDamaged) {
					break
				}
			}
			return err
		})
	})
	return result, err
}

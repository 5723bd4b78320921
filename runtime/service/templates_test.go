package service

import (
	"archive/tar"
	"bytes"
	"context"
	"io"
	"testing"

	"tabwright/runtime/api"
	"tabwright/runtime/store"
)

func TestATemplateArchiveIsAddedWholeOrNotAtAll(t *testing.T) {
	var packed bytes.Buffer
	packer := tar.NewWriter(&packed)
	for _, name := range []string{"index.html", "src/main.js"} {
		must(0, packer.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(name))}))
		must(io.WriteString(packer, name))
	}
	must(0, packer.Close())
	w, _ := start(t)
	served := packed.Bytes()[:3*512+4]
	w.templateTar = func(context.Context, string) (func() io.ReadCloser, error) {
		return func() io.ReadCloser { return io.NopCloser(bytes.NewReader(served)) }, nil
	}
	p := w.open().show("")
	choice := api.TemplateChoice{Chat: p.ID, Template: api.WebsiteTemplate}
	if _, err := api.UseTemplate.Call(p.ctx, p.post, choice); err == nil {
		t.Error("half an archive was taken")
	}
	p.holds("index.html", "(missing)")

	served = packed.Bytes()
	must(api.UseTemplate.Call(p.ctx, p.post, choice))
	p.holds("src/main.js", "src/main.js")
	has(t, p.dump(store.Events), "Added the website template (2 files) to the workspace.")
}

package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"tabwright/runtime/api"
	"tabwright/runtime/archive"
	"tabwright/runtime/awake"
	"tabwright/runtime/journal"
	"tabwright/runtime/model"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/textfile"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

// FetchTemplates is a Config.Template that reads the archives of a build. locate gives a file's URL.
func FetchTemplates(fetch model.Fetch, locate func(file string) string) Templates {
	return func(ctx context.Context, name string) ([]sandbox.File, error) {
		file := templateFile(name)
		data, err := fetchOwn(ctx, fetch, locate(file))
		if err != nil {
			return nil, err
		}
		return archive.Read(file, data)
	}
}

// Templates returns the files of a workspace template.
type Templates func(ctx context.Context, name string) ([]sandbox.File, error)

// TemplateTar downloads a workspace template, and returns what opens it as a tar archive. Unlike Templates,
// it never has all the files in memory.
type TemplateTar func(ctx context.Context, name string) (open func() io.ReadCloser, err error)

// FetchTemplateTars is a Config.TemplateTar that reads the archives of a build.
func FetchTemplateTars(
	gunzipped func(ctx context.Context, url string) (func() io.ReadCloser, error), locate func(file string) string,
) TemplateTar {
	return func(ctx context.Context, name string) (func() io.ReadCloser, error) {
		return gunzipped(ctx, locate(templateFile(name)))
	}
}

func templateFile(name string) string { return "template-" + name + ".tgz" }

func (s *Service) templateFiles(ctx context.Context, name string) (snapshot.Stream, error) {
	if s.TemplateTar == nil {
		files, err := s.Template(ctx, name)
		return func(add func(sandbox.File) error) (err error) {
			for i := 0; err == nil && i < len(files); i++ {
				err = add(files[i])
			}
			return err
		}, err
	}
	open, err := s.TemplateTar(ctx, name)
	return func(add func(sandbox.File) error) error {
		tar := open()
		defer func() { _ = tar.Close() }() // it was only read
		return archive.Stream(tar, add)
	}, err
}

func (s *Service) addTemplate(ctx context.Context, choice api.TemplateChoice, files snapshot.Stream) error {
	return s.changeFiles(ctx, choice.Chat, func(c *chat, _ *workspace.Workspace) (change, error) {
		return change{stream: func(add func(sandbox.File) error, event *journal.Event) error {
			var names []string
			err := files(func(file sandbox.File) error {
				if file.Kind != sandbox.Dir {
					names = append(names, file.Path)
				}
				return add(file)
			})
			c.describeAdded(event, "the "+choice.Template+" template", names)
			return err
		}}, nil
	})
}

const installTime = 15 * time.Minute

var errNotEmpty = refuse(http.StatusConflict, "A template needs an empty workspace. Start a new chat for it.")

func (s *Service) useTemplate(ctx context.Context, choice api.TemplateChoice) error {
	known := slices.IndexFunc(api.Templates, func(t api.Template) bool { return t.Name == choice.Template })
	if known < 0 || s.Template == nil && s.TemplateTar == nil {
		return refuse(http.StatusBadRequest, "There is no template %q.", choice.Template)
	}
	c, err := s.chat(choice.Chat)
	if err != nil {
		return err
	}
	ws, err := c.workspace(ctx)
	if err == nil && ws.Status().OnDisk {
		_, err = ws.Sandbox(ctx) // only the disk knows whether it is empty
	}
	if err == nil {
		err = ws.Save(ctx, nil)
	}
	if err != nil {
		return err
	}
	if ws.Status().Files > 0 {
		return errNotEmpty
	}
	template := api.Templates[known]
	if !template.RunsOn(ws.Status().Kind) {
		return refuse(http.StatusBadRequest, "The %s template needs this computer or a remote sandbox.", template.Title)
	}
	files, err := s.templateFiles(ctx, choice.Template)
	if err != nil {
		return fmt.Errorf("the %s template could not be loaded: %w. Try again when you are online", choice.Template, err)
	}
	if err := s.addTemplate(ctx, choice, files); err != nil || !template.Native {
		return err
	}
	if err := installTemplate(ctx, ws); err != nil {
		return fmt.Errorf("the template's files are there, but not its packages: %w. Run npm install to try again", err)
	}
	go c.serve(s.ctx)
	return nil
}

// installTemplate needs no approval: the user has asked for it, the lock file is ours, and no package's code runs.
func installTemplate(ctx context.Context, ws *workspace.Workspace) error {
	defer ws.Use()()
	box, err := ws.Sandbox(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := awake.WithTimeout(ctx, installTime)
	defer cancel()
	line := "npm ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund"
	return install(ctx, box, sandbox.Command{Line: line, Approved: true})
}

// serveWebsite starts the dev server of a chat in Website mode, so that the preview needs no turn of the model.
// Where that fails, the preview and the sandbox's state already say why.
func (c *chat) serveWebsite(ctx context.Context) {
	if c.stored().Mode == api.ModeWebsite {
		c.serve(ctx)
	}
}

func (c *chat) serve(ctx context.Context) {
	ws, err := c.workspace(ctx)
	if err != nil {
		return
	}
	defer ws.Use()()
	var project struct{ Scripts struct{ Dev string } }
	file, _ := ws.Read(ctx, "package.json") // a plain site has none
	doc, err := textfile.Open(file.Data)
	if err != nil || json.Unmarshal([]byte(doc.Text), &project) != nil || project.Scripts.Dev == "" {
		return
	}
	box, err := ws.Sandbox(ctx)
	if err != nil || len(ws.Status().Ports) > 0 {
		return
	}
	line := "npm run dev"
	// What is installed outside the browser is in no snapshot.
	if route := ws.Route(); route.Kept() || route.OnDisk() {
		if found, err := box.Stat(ctx, "node_modules"); err == nil && found[0].Kind == sandbox.Missing {
			line = "npm install --prefer-offline --no-audit --no-fund && " + line
		}
	}
	_ = c.processes.Serve(c.s.ctx, remembering{box, approvals{c.s, c.stored().Workspace}}, line)
}

package agent

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwright/resources"
	"tabwright/runtime/api"
	"tabwright/runtime/compact"
	"tabwright/runtime/model"
	"tabwright/runtime/textfile"
	"tabwright/runtime/tools"
	"tabwright/sandbox"
)

//go:embed prompts
var prompts embed.FS

// maxInstructions is the most of a project's instructions that the system prompt holds, in bytes.
const maxInstructions = 32 << 10

// leanWindow is the window, in tokens, below which the whole prompt and all tools would leave too little room.
const leanWindow = 6000

// instructionFiles are looked for at the top of the project, in any letter case. The first found is used.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md"}

// Prompt returns the text of prompts/<name>.md, or nothing if there is no such file.
func Prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".md")
	return strings.TrimSpace(string(text))
}

// setting is what comes before the conversation in every request. It is kept
// while the kit stays, so that the endpoint's prompt cache hits.
type setting struct {
	kit    tools.Kit
	system *model.Message
	tools  []model.ToolSpec
	// schemas is as large as the tools, and later as those that a compaction would add.
	schemas, later *model.Message
	// room is the most that the project's instructions could take, in bytes.
	room int
	// provider is the sandbox that the prompt describes.
	provider string
}

func (r *Run) kit() tools.Kit {
	lean := r.Facts.Endpoint.Lean || r.Facts.Window().Tokens < leanWindow
	return tools.Kit{
		Lean: lean, Planned: lean && len(r.Log.Head().Plan) > 0, Deploys: r.Deployer != nil && r.Deployer.Ready(), Connected: r.Connected(),
		Mode: r.Mode(), Role: r.role, Compacted: r.history.Compacted, Attached: len(r.history.Resources) > 0,
		Terminal: r.Processes.HasTerminal(),
	}
}

// prepare makes the setting anew if it has to change.
func (r *Run) prepare(ctx context.Context) error {
	// Instructions get about an eighth of the window, and give way if it proves smaller.
	kit, room := r.kit(), min(maxInstructions, r.Facts.Window().Tokens/2)
	provider := r.Workspace.Status().Kind
	if r.setting.kit == kit && r.setting.room <= room && r.setting.provider == provider {
		return nil
	}
	instructions, err := r.instructions(ctx, room)
	if err != nil {
		return err
	}
	notes, err := r.remembered(ctx, kit, room/4)
	if err != nil {
		return err
	}
	text := strings.TrimSpace(strings.Join(append(r.briefing(kit, provider), instructions), "\n\n")) + notes
	specs, compacted := tools.Specs(kit), kit
	compacted.Compacted, compacted.Attached = true, true
	later := slices.DeleteFunc(tools.Specs(compacted), func(spec model.ToolSpec) bool {
		return slices.ContainsFunc(specs, func(now model.ToolSpec) bool { return now.Name == spec.Name })
	})
	r.setting = setting{
		kit: kit, system: &model.Message{Role: model.System, Text: text}, tools: specs,
		schemas: compact.Schemas(specs), later: compact.Schemas(later), room: room, provider: provider,
	}
	return nil
}

// briefing returns the parts of the system prompt that are our own.
func (r *Run) briefing(kit tools.Kit, provider string) []string {
	system, agent := "system", "mode-agent"
	if kit.Lean {
		system, agent = "lean", "lean-agent"
	}
	parts := []string{Prompt(system)}
	switch {
	case kit.Role != "":
		parts = append(parts, Prompt("role-"+string(kit.Role)),
			fmt.Sprintf(Prompt("role"), r.Settings.Budgets.Child.Turns))
	case kit.Mode == api.ModeWebsite:
		parts = append(parts, Prompt(agent), Prompt("mode-website"))
	case kit.Mode == api.ModeAgent:
		parts = append(parts, Prompt(agent))
	default:
		parts = append(parts, Prompt("mode-"+string(kit.Mode)))
	}
	if kit.Mode.Acts() && kit.Role != api.Explore {
		if slices.Contains(api.RemoteSandboxes, provider) {
			provider = "remote"
		}
		parts = append(parts, Prompt("sandbox-"+provider))
	}
	return parts
}

// instructions reads the snapshot, so the first request does not wait for the sandbox.
func (r *Run) instructions(ctx context.Context, room int) (string, error) {
	entries, err := r.Workspace.List(ctx, ".")
	if err != nil {
		return "", err
	}
	for _, name := range instructionFiles {
		for _, entry := range entries {
			if !strings.EqualFold(entry.Path, name) || entry.Kind == sandbox.Dir {
				continue
			}
			text, err := r.readInstructions(ctx, entry)
			if err != nil && r.setting.system == nil {
				r.notice += fmt.Sprintf("The agent was not given %s: %v. ", entry.Path, err)
			}
			if strings.TrimSpace(text) == "" {
				continue
			}
			if len(text) > room {
				text = strings.ToValidUTF8(text[:room], "") + "\n[cut: read the file for the rest]"
			}
			return fmt.Sprintf(Prompt("instructions"), entry.Path, text), nil
		}
	}
	return "", nil
}

func (r *Run) readInstructions(ctx context.Context, entry sandbox.Entry) (string, error) {
	if entry.Size > textfile.MaxSize {
		return "", textfile.ErrTooLarge
	}
	file, err := r.Workspace.Read(ctx, entry.Path)
	if err != nil {
		return "", err
	} else if tools.Secret(file.Path) {
		return "", errors.New("it is a link to a file of secrets")
	}
	text, err := textfile.Read(file.Data)
	if errors.Is(err, textfile.ErrBinary) {
		err = errors.New("it holds NUL bytes, as UTF-16 without a byte order mark does. Save it as UTF-8")
	} else if err == nil && resources.Garbled(file.Data) && r.setting.system == nil {
		r.notice += fmt.Sprintf("%s is not UTF-8, so the agent cannot read all of it. Save it as UTF-8. ", entry.Path)
	}
	return text, err
}

// takeNotice returns what the user should be told with a reply, once.
func (r *Run) takeNotice() string {
	notice := strings.TrimSpace(r.notice + r.unseenImages())
	r.notice = ""
	return notice
}

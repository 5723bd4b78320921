//go:build !js

package text

import (
	"tabwright/sandbox/builtin/shell/proc"
	"tabwright/sandbox/builtin/shell/text/jq"
)

func addBulky(all proc.Commands) { all["jq"] = jq.Main }

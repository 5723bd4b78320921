// Command jq is the built-in sandbox's jq, which is loaded on first use.
package main

import (
	"fmt"
	"os"
	"syscall/js"

	"tabwright/sandbox/builtin/process"
	"tabwright/sandbox/builtin/shell/text/jq"
)

func main() {
	// It returns only with the reason for a failure.
	fmt.Fprintln(os.Stderr, process.ServeWorker(js.Global().Get("sandboxHost"), jq.Programs()))
	os.Exit(1)
}

// Package workers runs a kernel in a browser's Worker, with a further Worker
// for each process. The TypeScript beside it is its other half.
//
// Calls come in through go:wasmexport, which is three times as fast as js.FuncOf.
package workers

import (
	"cmp"
	"encoding/json"
	"syscall/js"
	"unsafe"

	"tabwright/sandbox/builtin/kernel"
	"tabwright/sandbox/builtin/lazy"
	"tabwright/sandbox/builtin/sys/wire"
	"tabwright/sandbox/builtin/vfs/buffer"
)

// running is a global because an exported function has no receiver.
var running *kernel.Kernel

// Start starts this Worker's one kernel. host is what kernel.ts provides.
func Start(host js.Value, programs []string) (*kernel.Kernel, error) {
	k, err := kernel.New(machine{}, programs, kernel.DefaultLimits)
	if err != nil {
		return nil, err
	}
	running = k
	crash := js.FuncOf(func(_ js.Value, args []js.Value) any {
		k.Crash(args[0].Int(), args[1].String())
		return nil
	})
	// Any js.FuncOf call lets the goroutines run that an exported function has woken.
	resume := js.FuncOf(func(js.Value, []js.Value) any { return nil })
	host.Call("attach", crash, resume)
	return k, nil
}

//go:wasmexport syscall
func syscall(pid, ticket, mode, block, offset, headLen, dataLen int32) {
	// What cannot be decoded comes back empty, which the kernel refuses.
	request, _ := wire.Decode(buffer.Foreign(block, int(offset), int(headLen)).Bytes())
	data := buffer.Foreign(block, int(offset+headLen), int(dataLen))
	running.Syscall(int(pid), request, data, func(reply wire.Message, data buffer.Span) {
		head := reply.Append(make([]byte, 0, 64))
		block, offset := data.Locate()
		machineReply(pid, ticket, mode, unsafe.Pointer(&head[0]), int32(len(head)), block, offset, int32(data.Len()))
	})
}

type machine struct{}

var _ kernel.CachingMachine = machine{}

func (machine) Start(start wire.Start) {
	encoded, _ := json.Marshal(start) // strings and numbers always encode
	kind := cmp.Or(lazy.Providing(start.Program), "go")
	if start.Program == "node" {
		kind = "node"
	}
	machineStart(int32(start.PID), kind, string(encoded))
}

func (machine) Signal(pid, signal int)       { machineSignal(int32(pid), int32(signal)) }
func (machine) Stop(pid int, voluntary bool) { machineStop(int32(pid), voluntary) }
func (machine) Wake()                        { machineWake() }
func (machine) TreeChanged()                 { machineTreeChanged() }

//go:wasmimport machine start
func machineStart(pid int32, kind, start string)

//go:wasmimport machine signal
func machineSignal(pid, signal int32)

//go:wasmimport machine stop
func machineStop(pid int32, voluntary bool)

//go:wasmimport machine wake
func machineWake()

//go:wasmimport machine treeChanged
func machineTreeChanged()

//go:wasmimport machine reply
func machineReply(pid, ticket, mode int32, head unsafe.Pointer, headLen, block int32, offset uint32, dataLen int32)

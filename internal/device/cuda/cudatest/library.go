//go:build linux && (amd64 || arm64) && !android

package cudatest

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/ranklab/ranklab/internal/device/cuda"
)

// Library is the driver that package cuda loads, for calls such as another library
// in the process would make.
type Library struct {
	t      testing.TB
	handle uintptr
}

// Open loads the driver.
func Open(t testing.TB) Library {
	t.Helper()
	handle, err := purego.Dlopen(cuda.LibraryPath(), purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		t.Fatal(err)
	}
	return Library{t, handle}
}

// Symbol is the address of a function of the library, or of one that it needs.
func (l Library) Symbol(name string) uintptr {
	address, err := purego.Dlsym(l.handle, name)
	if err != nil {
		panic(err)
	}
	return address
}

// Call calls a function, and returns its result.
//
//go:uintptrescapes
func (l Library) Call(function string, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(l.Symbol(function), args...)
	return result
}

// Must calls a function that must succeed.
//
//go:uintptrescapes
func (l Library) Must(function string, args ...uintptr) {
	l.t.Helper()
	if code := uint32(l.Call(function, args...)); code != 0 {
		l.t.Errorf("%s failed with error %d", function, code)
	}
}

// Make calls a function whose first argument is where it puts what it makes.
func (l Library) Make(function string, args ...uintptr) uintptr {
	l.t.Helper()
	var made uintptr
	var rest [2]uintptr // a C function ignores spare arguments
	copy(rest[:], args)
	l.Must(function, uintptr(unsafe.Pointer(&made)), rest[0], rest[1])
	return made
}

// InContext calls work on a thread whose context is a GPU's primary one.
func (l Library) InContext(ordinal int, work func()) {
	l.t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	l.Must("cuInit", 0)
	l.Must("cuCtxPushCurrent_v2", l.Make("cuDevicePrimaryCtxRetain", l.Make("cuDeviceGet", uintptr(ordinal))))
	defer l.Make("cuCtxPopCurrent_v2")
	work()
}

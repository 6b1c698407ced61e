//go:build (linux || darwin) && (amd64 || arm64) && !android

package mpi

import "github.com/ebitengine/purego"

var errPlatform error

// openLibrary loads globally, because the library's plugins look for its symbols.
func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func closeLibrary(library uintptr) error { return purego.Dlclose(library) }

// lookUp returns the address of a symbol, or 0.
func lookUp(library uintptr, symbol string) uintptr {
	address, _ := purego.Dlsym(library, symbol)
	return address
}

// callC calls a C function that returns an int.
func callC(function uintptr, args ...uintptr) int32 {
	result, _, _ := purego.SyscallN(function, args...)
	return int32(result)
}

//go:build !((linux || darwin) && (amd64 || arm64)) || android

package mpi

import (
	"fmt"
	"runtime"
)

var errPlatform = fmt.Errorf("the mpi transport runs on Linux and macOS, on amd64 and arm64, not on %s/%s; use inproc", runtime.GOOS, runtime.GOARCH)

func openLibrary(string) (uintptr, error) { return 0, errPlatform }

func closeLibrary(uintptr) error { return errPlatform }

func lookUp(uintptr, string) uintptr { return 0 }

func callC(uintptr, ...uintptr) int32 { panic(errPlatform) }

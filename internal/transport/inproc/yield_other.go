//go:build !linux

package inproc

import "runtime"

func yieldCore() { runtime.Gosched() }

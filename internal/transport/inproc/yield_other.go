//go:build !linux

package inproc

func yieldCore() {}

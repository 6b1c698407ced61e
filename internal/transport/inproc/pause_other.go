//go:build !amd64 && !arm64

package inproc

func pause() {}

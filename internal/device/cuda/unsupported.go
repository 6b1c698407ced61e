//go:build !(linux && (amd64 || arm64)) || android

package cuda

import (
	"errors"
	"runtime"

	"github.com/ranklab/ranklab/internal/device"
	"github.com/ranklab/ranklab/internal/transport"
)

// Find says that there is no GPU to be had here.
func Find() (name string, err error) {
	if runtime.GOOS == "js" {
		return "", errors.New("a browser can't reach CUDA; run natively on a server that has it, or " + wayOut)
	}
	return "", errors.New("CUDA is reached only on Linux, on amd64 and arm64; " + wayOut)
}

// Open fails as Find does.
func Open(int) (device.Driver, string, error) {
	_, err := Find()
	return nil, "", err
}

// Place is the task's rank.
func Place(task transport.Task) int { return task.Rank() }

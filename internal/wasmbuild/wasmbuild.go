// Package wasmbuild compiles the WASM program with the user's Go, once for each
// version of its sources, so that no binary need be committed.
package wasmbuild

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Sources is the module's files, which only its main package is placed to embed.
var Sources fs.FS

// Program is what a browser needs to run ranks.
type Program struct {
	Module  []byte
	Runtime []byte // wasm_exec.js, from the same Go
}

const (
	moduleFile  = "ranklab.wasm"
	runtimeFile = "wasm_exec.js"
)

// Build returns the program built from sources, from the user's cache folder if
// it is there. Otherwise it calls starting, and builds it.
func Build(ctx context.Context, sources fs.FS, starting func()) (Program, error) {
	if sources == nil {
		return Program{}, errors.New("this program doesn't carry the WASM's sources; serve the site with ranklab itself")
	}
	files, digest, err := collect(sources)
	if err != nil {
		return Program{}, err
	}
	version, err := goCommand(ctx, "", "env", "GOVERSION")
	if err != nil {
		return Program{}, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Program{}, err
	}
	key := sha256.Sum256(append(digest, version...))
	folder := filepath.Join(cache, "ranklab", fmt.Sprintf("wasm-%x", key[:12]))
	if program, err := load(folder); err == nil {
		return program, nil
	}
	starting()
	if err := compile(ctx, files, folder); err != nil {
		return Program{}, err
	}
	return load(folder)
}

// collect returns the files that a build can need, and a digest of them.
func collect(sources fs.FS) (map[string][]byte, []byte, error) {
	files, hash := map[string][]byte{}, sha256.New()
	for _, root := range []string{"go.mod", "go.sum", "datatype", "coll", "internal", "wasm"} {
		err := fs.WalkDir(sources, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case path.Base(name) == "testdata":
				return fs.SkipDir
			case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			files[name], err = fs.ReadFile(sources, name)
			fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name])
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return files, hash.Sum(nil), nil
}

func load(folder string) (Program, error) {
	module, errModule := os.ReadFile(filepath.Join(folder, moduleFile))
	runtime, errRuntime := os.ReadFile(filepath.Join(folder, runtimeFile))
	return Program{module, runtime}, errors.Join(errModule, errRuntime)
}

// compile builds beside folder and then moves the files in, so that neither an
// interrupted build nor two at once leave half a file there.
func compile(ctx context.Context, files map[string][]byte, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(folder), "build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := writeAll(work, files); err != nil {
		return err
	}
	if _, err := goCommand(ctx, work, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", moduleFile, "./wasm"); err != nil {
		return err
	}
	root, err := goCommand(ctx, work, "env", "GOROOT")
	if err != nil {
		return err
	}
	runtime, err := os.ReadFile(filepath.Join(root, "lib", "wasm", runtimeFile))
	if err != nil {
		return err
	}
	return errors.Join(
		writeAll(work, map[string][]byte{runtimeFile: runtime}),
		os.Rename(filepath.Join(work, runtimeFile), filepath.Join(folder, runtimeFile)),
		os.Rename(filepath.Join(work, moduleFile), filepath.Join(folder, moduleFile)))
}

func writeAll(folder string, files map[string][]byte) error {
	for name, data := range files {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = dir, &complaints
	// An empty GOFLAGS would fall back to the one in the user's go env file.
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0")
	output, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("building the WASM needs the go command, which is not on the PATH; install Go from https://go.dev/dl")
	case err != nil:
		return "", fmt.Errorf("building the WASM failed (%w): %s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	return string(bytes.TrimSpace(output)), nil
}

//go:build js && wasm

package main

import "github.com/ranklab/ranklab/internal/explorer"

func explore(request explorer.Request, _ [][]byte) (explorer.View, error) {
	return explorer.Explore(request), nil
}

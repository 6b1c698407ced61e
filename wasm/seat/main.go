//go:build js && wasm

// The seat's program runs a student's rank on the phone.
package main

import (
	"github.com/ranklab/ranklab/internal/classroom/rank"
	"github.com/ranklab/ranklab/wasm/internal/bridge"
)

func main() {
	var holder rank.Holder
	bridge.Serve(map[string]bridge.Service{
		"obey": bridge.Takes(func(order rank.Order, _ [][]byte) (rank.Report, error) { return holder.Obey(order) }),
	})
}

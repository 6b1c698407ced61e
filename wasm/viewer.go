//go:build js && wasm

package main

import (
	"bytes"

	"github.com/ranklab/ranklab/internal/player"
	"github.com/ranklab/ranklab/internal/trace"
)

// viewed is the trace on the page. A trace that can't be opened leaves it as it was.
var viewed *player.Player

type viewRequest struct {
	Look  player.Look
	Place player.Place
	Width float64
}

// join opens the trace whose parts the workers of a run returned.
func join(_ struct{}, parts [][]byte) (player.Summary, error) {
	whole, err := trace.ReadParts(parts)
	if err != nil {
		return player.Summary{}, err
	}
	return view(whole)
}

func open(_ struct{}, files [][]byte) (player.Summary, error) {
	t, err := trace.Read(bytes.NewReader(files[0]))
	if err != nil {
		return player.Summary{}, err
	}
	return view(t)
}

func view(t *trace.Trace) (player.Summary, error) {
	opened, err := player.Open(t)
	if err != nil {
		return player.Summary{}, err
	}
	viewed = opened
	return viewed.Summary(), nil
}

func save(struct{}, [][]byte) ([]byte, error) {
	var file bytes.Buffer
	err := viewed.Trace().Write(&file)
	return file.Bytes(), err
}

func header(r viewRequest, _ [][]byte) (string, error) { return viewed.Header(r.Look), nil }

func frame(r viewRequest, _ [][]byte) (player.Frame, error) {
	return viewed.Frame(r.Look, r.Place.Step)
}

func lines(r viewRequest, _ [][]byte) ([]player.Line, error) {
	return viewed.Lines(r.Place.Rank, r.Place.Step)
}

func history(r viewRequest, _ [][]byte) (player.History, error) {
	return viewed.History(r.Look, r.Place, r.Width)
}

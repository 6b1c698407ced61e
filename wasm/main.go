//go:build js && wasm

// The WASM program runs in every Web Worker of a page. In some it is the ranks;
// in one it turns their trace into pictures.
package main

import (
	"encoding/json"
	"fmt"
	"syscall/js"
)

// service answers one kind of request from the page, which is JSON with any
// number of files. A result that is a []byte goes back as a file, else as JSON.
type service func(request []byte, files [][]byte) (any, error)

// takes makes a service of a function on a decoded request.
func takes[Request, Result any](serve func(Request, [][]byte) (Result, error)) service {
	return func(text []byte, files [][]byte) (any, error) {
		var request Request
		if err := json.Unmarshal(text, &request); err != nil {
			return nil, err
		}
		return serve(request, files)
	}
}

var services = map[string]service{
	"plan":    takes(plan),
	"run":     takes(runRanks),
	"join":    takes(join),
	"open":    takes(open),
	"save":    takes(save),
	"header":  takes(header),
	"frame":   takes(frame),
	"lines":   takes(lines),
	"history": takes(history),
	"explore": takes(explore),
}

func main() {
	js.Global().Set("ranklab", js.FuncOf(func(_ js.Value, args []js.Value) any {
		name, request, reply := args[0].String(), []byte(args[1].String()), args[3]
		files := make([][]byte, args[2].Length())
		for i := range files {
			files[i] = bytesFromJS(args[2].Index(i))
		}
		go func() { // waiting inside the callback itself would be fatal
			if result, err := answer(services[name], request, files); err != nil {
				reply.Invoke(err.Error(), nil)
			} else {
				reply.Invoke(nil, result)
			}
		}()
		return nil
	}))
	select {}
}

func answer(serve service, request []byte, files [][]byte) (_ any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("ranklab has a bug (%v); please report it with this page's address", r)
		}
	}()
	result, err := serve(request, files)
	if err != nil {
		return nil, err
	}
	if file, isFile := result.([]byte); isFile {
		return bytesToJS(file), nil
	}
	text, err := json.Marshal(result)
	return string(text), err
}

func bytesFromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

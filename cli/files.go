package cli

import (
	"bytes"
	"errors"
	"os"

	"github.com/ranklab/ranklab/internal/export"
	"github.com/ranklab/ranklab/internal/scenario"
)

func (r *runCommand) writesFiles() bool { return r.Trace != "" || r.SVG != "" || r.Perfetto != "" }

// writeFiles writes the files that the flags ask for. Each is made whole first,
// so that a failure leaves an earlier file as it was.
func (r *runCommand) writeFiles(result *scenario.Result) error {
	if !r.writesFiles() {
		return nil
	}
	if result.Trace == nil {
		return scenario.ErrNoTrace
	}
	return errors.Join(r.writeTrace(result), r.writeSVG(result), r.writePerfetto(result))
}

func (r *runCommand) writeTrace(result *scenario.Result) error {
	if r.Trace == "" {
		return nil
	}
	var whole bytes.Buffer
	if err := result.Trace.Write(&whole); err != nil {
		return err
	}
	return os.WriteFile(r.Trace, whole.Bytes(), 0o666)
}

func (r *runCommand) writePerfetto(result *scenario.Result) error {
	if r.Perfetto == "" {
		return nil
	}
	file, err := export.Perfetto(result.Trace)
	if err != nil {
		return err
	}
	return os.WriteFile(r.Perfetto, file, 0o666)
}

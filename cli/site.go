package cli

import (
	"fmt"

	"github.com/ranklab/ranklab/internal/course"
	"github.com/ranklab/ranklab/internal/wasmbuild"
)

// lessonsFlag is for the commands that make the site.
type lessonsFlag struct {
	Lessons string `placeholder:"DIR" help:"Add the lessons in a folder of Markdown files to the course."`
}

func (f lessonsFlag) course() (*course.Course, error) {
	lessons, err := course.Load(f.Lessons)
	if err != nil {
		return nil, badInput{err}
	}
	return lessons, nil
}

func (c *console) buildWASM() (wasmbuild.Program, error) {
	return wasmbuild.Build(c.ctx, wasmbuild.Sources, func() {
		fmt.Fprintln(c.errors, "Building the WASM, once for this version; it takes up to a minute…")
	})
}

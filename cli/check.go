package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"

	"github.com/ranklab/ranklab/internal/course"
	"github.com/ranklab/ranklab/internal/grader"
	"github.com/ranklab/ranklab/internal/grader/confine"
	"github.com/ranklab/ranklab/internal/names"
	"github.com/ranklab/ranklab/internal/scenario"
)

type checkCommand struct {
	First       string   `arg:"" optional:"" name:"collective" help:"The collective that the scripts define. Leave it out with --exercise."`
	Paths       []string `arg:"" optional:"" name:"path" help:"Scripts, exported progress, or folders of them."`
	Exercise    string   `placeholder:"LESSON/ID" help:"Grade by the rules of a lesson's exercise. With all, grade every exercise in exported progress."`
	Lessons     string   `placeholder:"DIR" help:"Add a teacher's lessons, for --exercise."`
	Commutative bool     `help:"Let ⊕ commute, so that operands may be combined in any order."`
	JSON        bool     `xor:"format" help:"Print one JSON object for each file."`
	CSV         bool     `xor:"format" help:"Print CSV for a gradebook."`
}

const (
	everyExercise = "all"
	// mostGraders bounds the memory that a folder of runaway scripts can take.
	mostGraders = 4
)

// assignment is an exercise, with its key in progress files unless it is a plain collective.
type assignment struct {
	key string
	grader.Exercise
}

func (command *checkCommand) Run(c *console) error {
	assignments, paths, err := command.assignments()
	if err == nil && len(paths) == 0 {
		err = errors.New("there is nothing to check; name a script, an exported progress file or a folder, as in: ranklab check scan scan.py")
	}
	if err != nil {
		return badInput{err}
	}
	for i := range assignments {
		assignments[i].Commutative = assignments[i].Commutative || command.Commutative
	}
	book := command.newGradebook(c, len(assignments) > 1)
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	for done := range gradeAll(ctx, submissions(c, paths, assignments)) {
		switch s := <-done; {
		case ctx.Err() != nil:
		case s.skipped:
			fmt.Fprintf(c.errors, "ranklab: skipped %s, which is not named like an answer; name it by itself to check it\n", printable(s.file))
		case s.err != nil:
			c.report(fmt.Errorf("%s: %w", printable(s.file), s.err))
		default:
			if err := book.enter(s); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		return errors.New("interrupted before every file was checked")
	}
	book.close()
	return nil
}

// gradeAll grades several answers at once, and yields a promise of each in their order.
func gradeAll(ctx context.Context, all iter.Seq[*submission]) <-chan chan *submission {
	promises := make(chan chan *submission, min(runtime.GOMAXPROCS(0), mostGraders)-1) // one more is being waited for
	go func() {
		defer close(promises)
		for s := range all {
			done := make(chan *submission, 1)
			select {
			case promises <- done:
			case <-ctx.Done():
				return
			}
			go func() {
				if s.verdict == nil && s.err == nil && !s.skipped {
					verdict, err := confine.Grade(ctx, s.Exercise, s.answer)
					s.verdict, s.err = &verdict, err
				}
				done <- s
			}()
		}
	}()
	return promises
}

// assignments returns what the answers are to be graded by, and their paths.
func (command *checkCommand) assignments() (all []assignment, paths []string, err error) {
	if command.Exercise == "" {
		if command.Lessons != "" {
			return nil, nil, errors.New("--lessons goes with --exercise LESSON/ID, which names what to grade by")
		} else if command.First == "" {
			return nil, nil, errors.New("name a collective and the scripts to check, as in: ranklab check scan scan.py")
		}
		collective, err := scenario.Find(command.First)
		if err != nil {
			return nil, nil, fmt.Errorf("the collective comes first, as in ranklab check scan scan.py: %w", err)
		}
		e := grader.Exercise{Kind: grader.Collective, Collective: collective.Name}
		return []assignment{{Exercise: e}}, command.Paths, e.Validate()
	}
	if command.First != "" {
		paths = append([]string{command.First}, command.Paths...)
	}
	lessons, err := course.Load(command.Lessons)
	if err != nil {
		return nil, nil, err
	}
	if names.Fold(command.Exercise) != everyExercise {
		e, err := lessons.Exercise(command.Exercise)
		if err != nil {
			return nil, nil, err
		}
		return []assignment{{e.Key, e.Spec}}, paths, nil
	}
	for _, lesson := range lessons.Lessons {
		for _, e := range lesson.Exercises() {
			all = append(all, assignment{e.Key, e.Spec})
		}
	}
	return all, paths, nil
}

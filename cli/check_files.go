package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ranklab/ranklab/internal/grader"
	"github.com/ranklab/ranklab/internal/progress"
	"github.com/ranklab/ranklab/internal/script"
	"github.com/ranklab/ranklab/internal/sizes"
)

const maxProgressBytes = 16 << 20

// submission is one answer, and what came of it.
type submission struct {
	assignment
	file, student string
	answer        string
	help          *progress.Exercise // nil unless it came from exported progress

	verdict *grader.Verdict
	skipped bool
	err     error
}

// submissions yields the answers at some paths, those in a folder by name.
func submissions(c *console, paths []string, assignments []assignment) iter.Seq[*submission] {
	return func(yield func(*submission) bool) {
		for _, path := range paths {
			for _, found := range filesAt(path, assignments[0].Kind) {
				for _, s := range found.read(c, assignments) {
					if !yield(s) {
						return
					}
				}
			}
		}
	}
}

func filesAt(path, kind string) (files []*submission) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []*submission{{file: path}}
	}
	endings := []string{".py", ".star", ".py.txt", ".json"}
	if kind == grader.Run || kind == grader.Datatype {
		endings = []string{".txt", ".json"}
	}
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error { // each error is kept with its file
		s := &submission{file: filepath.Join(path, name)}
		switch {
		case err != nil:
			s.err = badInput{err}
		case name != "." && (entry.Name()[0] == '.' || strings.HasPrefix(entry.Name(), "__") && entry.IsDir()): // .git, __MACOSX
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		default:
			info, err := os.Stat(s.file)
			s.skipped = err == nil && !info.Mode().IsRegular() ||
				!slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
		}
		files = append(files, s)
		return nil
	})
	if !slices.ContainsFunc(files, func(s *submission) bool { return !s.skipped }) {
		return []*submission{{file: path, err: badInput{fmt.Errorf("the folder holds no file that ends in %s", script.Join(endings, "or"))}}}
	}
	return files
}

// read returns a file's answers: its text, or one for each assignment if it is exported progress.
func (s *submission) read(c *console, assignments []assignment) []*submission {
	if s.skipped || s.err != nil {
		return []*submission{s}
	}
	text, err := readText(c, s.file)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // its name is given anyway
	}
	if err != nil {
		s.err = badInput{err}
		return []*submission{s}
	}
	exported, err := progress.Read(text)
	isScript := errors.Is(err, progress.ErrNotProgress) && !strings.EqualFold(filepath.Ext(s.file), ".json")
	if len(assignments) == 1 {
		s.assignment = assignments[0]
	}
	switch {
	case isScript && len(assignments) == 1:
		s.answer = string(text)
	case isScript:
		s.err = badInput{errors.New("--exercise all is for exported progress; name this script's exercise as LESSON/ID")}
	case len(text) > maxProgressBytes:
		s.refuse(script.Limit, "the file is longer than the limit of "+sizes.Format(maxProgressBytes))
	case err != nil:
		s.refuse(script.Error, err.Error())
	default:
		all := make([]*submission, len(assignments))
		for i, a := range assignments {
			all[i] = &submission{assignment: a, file: s.file, student: exported.Student}
			all[i].takeFrom(exported)
		}
		return all
	}
	return []*submission{s}
}

func readText(c *console, name string) ([]byte, error) {
	file, err := c.openHere(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxProgressBytes+1))
}

// takeFrom finds the answer by its exercise, or else as the one that defines the collective.
func (s *submission) takeFrom(exported *progress.File) {
	keys := []string{s.key}
	if s.key == "" {
		keys = slices.DeleteFunc(slices.Sorted(maps.Keys(exported.Exercises)), func(key string) bool {
			return !strings.Contains(exported.Exercises[key].Code, "def "+s.Collective+"(")
		})
	}
	switch {
	case len(keys) == 0:
		s.refuse(script.Error, "the progress holds no answer that defines "+s.Collective)
	case len(keys) > 1:
		s.err = badInput{fmt.Errorf("the answers to %s define %s; choose one with --exercise", printable(script.Join(keys, "and")), s.Collective)}
	case strings.TrimSpace(exported.Exercises[keys[0]].Code) == "":
		s.refuse(script.Error, "the progress holds no answer to "+keys[0])
	default:
		work := exported.Exercises[keys[0]]
		s.key, s.answer, s.help = keys[0], work.Code, &work
	}
}

func (s *submission) refuse(reason script.Reason, message string) {
	s.verdict = &grader.Verdict{Reason: reason, Ranks: 1, Message: message}
}

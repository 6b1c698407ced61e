package classroom

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/ranklab/ranklab/internal/course"
	"github.com/ranklab/ranklab/internal/grader"
)

// ExerciseView is an exercise as pages get it, which is without its solution.
type ExerciseView struct {
	Title string          `json:"title"`
	Task  string          `json:"task"` // HTML
	Spec  grader.Exercise `json:"spec"`
}

func (c *Classroom) findExercise(key string) (*ExerciseView, error) {
	exercise, err := c.Course.Exercise(key)
	if err != nil {
		return nil, err
	}
	spec, err := exercise.Spec.WithoutSolution()
	return &ExerciseView{exercise.Title, exercise.Task, spec}, err
}

// lessonPlaylist leaves out what a class can't play. A figure comes after the
// questions that it would answer.
func (c *Classroom) lessonPlaylist(name string) (playlist []Activity, err error) {
	lesson, err := c.Course.Lesson(name)
	if err != nil {
		return nil, err
	}
	lastFigure, figureAt := "", 0
	for _, block := range lesson.Blocks {
		switch b := block.(type) {
		case *course.Figure:
			look := url.Values{"view": {b.View}}
			if b.Numbers {
				look.Set("show", "numbers")
			}
			lastFigure, figureAt = b.ID, len(playlist)
			playlist = append(playlist, Activity{Kind: Follow, Scenario: b.Run + "&" + look.Encode()})
		case *course.Question:
			at := len(playlist)
			if b.Figure != "" && b.Figure == lastFigure {
				at, figureAt = figureAt, figureAt+1
			}
			playlist = slices.Insert(playlist, at, Activity{Kind: Predict, Scenario: b.Run, Question: b.Spec})
		case *course.Exercise:
			playlist = append(playlist, Activity{Kind: Exercise, Exercise: b.Key})
		}
	}
	if playlist = slices.DeleteFunc(playlist, func(a Activity) bool { return c.prepare(a).problem != nil }); len(playlist) == 0 {
		return nil, fmt.Errorf("the lesson %q has nothing that a class can play", lesson.Title)
	}
	return playlist, nil
}

// menuEntry is a lesson in the playlist's editor, or one of its exercises.
type menuEntry struct {
	Name      string      `json:"name"`
	Title     string      `json:"title"`
	Exercises []menuEntry `json:"exercises,omitempty"`
}

func (c *Classroom) lessonMenu() (menu []menuEntry) {
	for _, lesson := range c.Course.Lessons {
		entry := menuEntry{Name: lesson.Name, Title: lesson.Title}
		for _, exercise := range lesson.Exercises() {
			entry.Exercises = append(entry.Exercises, menuEntry{Name: exercise.Key, Title: exercise.Title})
		}
		menu = append(menu, entry)
	}
	return menu
}

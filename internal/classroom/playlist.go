package classroom

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ranklab/ranklab/internal/question"
)

const mostActivities = 100

// setPlaylist checks the activities that are new or changed, and numbers them
// afresh, since the answers so far were to another question.
func (r *room) setPlaylist(next *roomRecord, playlist []Activity) (err error) {
	if len(playlist) > mostActivities {
		return fmt.Errorf("a playlist holds at most %d activities", mostActivities)
	}
	present, kept := next.activity(), []Activity{}
	for i, a := range playlist {
		if a.Title, err = tidy("a title", a.Title, 0, longestTitle); err != nil {
			return err
		}
		unchanged := slices.ContainsFunc(next.Playlist, func(old Activity) bool {
			old.Title = a.Title
			return reflect.DeepEqual(old, a)
		})
		if !unchanged || a.Title == "" || slices.ContainsFunc(kept, func(other Activity) bool { return other.ID == a.ID }) {
			if r.keepsInventedTitle(next.Playlist, a) {
				a.Title = ""
			}
			m := r.prepare(a)
			if m.Kind == "" {
				m.problem = errors.New("it has no kind")
			}
			if m.problem != nil {
				return fmt.Errorf("activity %d: %w", i+1, m.problem)
			}
			next.Serial++
			a, a.ID = m.Activity, next.Serial
		}
		kept = append(kept, a)
	}
	next.Playlist = kept
	if at := slices.IndexFunc(kept, func(a Activity) bool { return a.ID == present.ID }); at >= 0 {
		next.At = at
	} else if next.At != lobby {
		r.turnTo(next, min(next.At, len(kept)-1), 0)
	}
	return nil
}

// keepsInventedTitle reports whether an edited activity is still named after what it was.
func (c *Classroom) keepsInventedTitle(before []Activity, edited Activity) bool {
	return slices.ContainsFunc(before, func(old Activity) bool {
		old.Title = ""
		return old.ID == edited.ID && c.prepare(old).Title == edited.Title
	})
}

// firstPlaylist has one activity of each kind, so that a new room can be used at once.
func firstPlaylist() []Activity {
	const exscan = "collective=exscan&algorithm=recursive-doubling"
	return []Activity{
		{Kind: Numbers, Scenario: "collective=allreduce&algorithm=recursive-doubling&op=sum"},
		{Kind: Follow, Scenario: "collective=allreduce&algorithm=recursive-doubling&ranks=4"},
		{Kind: Predict, Scenario: exscan + "&ranks=5", Question: question.Spec{Ask: "cell", Rank: 3, Step: 2}},
		{Kind: BeRank, Scenario: exscan},
		{Kind: Exercise, Exercise: "scan/exscan"},
	}
}

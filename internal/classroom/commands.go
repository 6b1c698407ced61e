package classroom

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ranklab/ranklab/internal/classroom/store"
	"github.com/ranklab/ranklab/internal/names"
)

// Command is something that the teacher does. Do says which other fields count.
type Command struct {
	Do       string          `json:"do"`
	Turn     *int            `json:"turn,omitempty"` // if given and past, nothing is done
	Number   int             `json:"number,omitempty"`
	Text     string          `json:"text,omitempty"`
	Student  string          `json:"student,omitempty"`
	Show     json.RawMessage `json:"show,omitempty"`
	Playlist []Activity      `json:"playlist,omitempty"`
}

const (
	longestShow     = 1 << 10
	mostFormerCodes = 20
)

var errNoStudent = errors.New("that student is no longer in the room")

func (r *room) serveCommand(w http.ResponseWriter, request *http.Request) error {
	var command Command
	if err := readJSON(w, request, 1<<20, &command); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stage(); command.Turn != nil && *command.Turn != r.Turn {
		return nil
	}
	switch command.Do {
	case "rename":
		return r.rename(r.students[command.Student], command.Text)
	case "remove":
		return r.remove(func(s *student) bool { return s.id == command.Student })
	case "remove-recent":
		return r.remove(func(s *student) bool { return time.Since(s.Joined).Minutes() < float64(command.Number) })
	case "move":
		return r.moveFor(command.Student)
	}
	next := r.roomRecord
	if err := r.change(&next, command); err != nil {
		return err
	}
	return r.commit(next)
}

// change applies a command to what is to be the room's record.
func (r *room) change(next *roomRecord, command Command) (err error) {
	switch command.Do {
	case "next":
		return r.goOn(next)
	case "back":
		if r.Stage > 0 {
			r.turnTo(next, r.At, r.Stage-1)
		} else {
			r.turnTo(next, max(r.At-1, lobby), 0)
		}
	case "go":
		r.turnTo(next, min(max(command.Number, lobby), len(r.Playlist)-1), 0)
	case "again":
		return r.startRun(next)
	case "show":
		if r.material.Kind != Follow || len(command.Show) > longestShow {
			return errors.New("only the player of Follow me is followed")
		}
		next.Stage, next.Show = min(max(command.Number, 0), r.material.lastStage), command.Show
	case "lock", "unlock":
		next.Locked = command.Do == "lock"
	case "seats":
		if next.Seats = command.Number; next.Seats < 1 || next.Seats > MaxStudents {
			return fmt.Errorf("a room has 1 to %d seats", MaxStudents)
		}
	case "code":
		next.FormerCodes = append([]string{r.Code}, r.FormerCodes[:min(len(r.FormerCodes), mostFormerCodes-1)]...)
		next.Code, next.Key = r.claimCode(), newKey()
	case "name":
		next.Name, err = tidy("a room's name", command.Text, 1, longestTitle)
	case "address":
		next.Address = command.Text
	case "playlist":
		return r.setPlaylist(next, command.Playlist)
	case "lesson":
		more, err := r.lessonPlaylist(command.Text)
		if err != nil {
			return err
		}
		return r.setPlaylist(next, slices.Concat(r.Playlist, more))
	default:
		return fmt.Errorf("there is no command called %s", names.Quote(command.Do))
	}
	return err
}

// goOn is the clicker's Next.
func (r *room) goOn(next *roomRecord) error {
	m := r.material
	switch {
	case r.simulating != 0: // a double click shouldn't skip the run
	case m.Kind == Numbers && r.run != nil && r.run.released < r.run.steps():
		r.run.release(r.run.steps())
		r.turnTo(next, r.At, r.Stage)
	case r.Stage >= m.lastStage:
		if r.At+1 < len(r.Playlist) {
			r.turnTo(next, r.At+1, 0)
		}
	case (m.Kind == Numbers || m.Kind == BeRank) && (r.Run == nil || r.Run.Activity != m.ID):
		return r.startRun(next)
	default:
		r.turnTo(next, r.At, r.Stage+1)
	}
	return nil
}

// turnTo keeps a run that is unfinished, so that a slip of the clicker loses nothing.
func (r *room) turnTo(next *roomRecord, at, stage int) {
	if at != r.At {
		next.Show = nil
	}
	if stage == 0 && r.run != nil && r.run.finished() {
		next.Run = nil
	}
	next.At, next.Stage = at, stage
	next.Turn++
}

func (r *room) rename(s *student, name string) (err error) {
	if s == nil {
		return errNoStudent
	}
	record := s.studentRecord
	if record.Name, err = tidy("a name", name, 1, longestName); err != nil {
		return err
	}
	if err := r.write(store.Change{Path: r.studentPath(s.id), Record: record}); err != nil {
		return err
	}
	s.studentRecord = record
	r.wakeAll()
	return nil
}

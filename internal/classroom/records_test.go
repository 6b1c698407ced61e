package classroom_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ranklab/ranklab/internal/classroom"
	"github.com/ranklab/ranklab/internal/classroom/store"
)

func TestAClassCarriesOnAfterARestart(t *testing.T) {
	t.Parallel()
	s := newSchool(t, patient, classroom.Activity{Kind: classroom.BeRank, Scenario: "collective=scan&algorithm=linear&ranks=3", Decide: "values"})
	class := s.joinAll("Ada", "Bo", "Cy")
	s.next()
	s.next()
	class[1].asked()
	class[1].answer("0+1")
	s.restart()
	for _, st := range class {
		st.reload()
	}
	class[2].asked()
	class[2].answer("(0+1)+2")
	if class[1].finished().Result != "30" || class[2].finished().Result != "60" || len(s.results(classroom.BeRank)) != 2 {
		t.Errorf("%+v, %v", class[2].finished(), s.results(classroom.BeRank))
	}
	s.join("Lee", "")

	s.must(s.teacher.Ask(t.Context(), http.MethodDelete, s.path, nil, nil))
	class[0].await("the socket's end", func(classroom.SeatView) bool { return class[0].closed })
	s.stop()
	left, err := store.Open(s.options.Data, func(path string, _ []byte) error {
		if !strings.HasPrefix(path, "teacher/") {
			t.Errorf("a deleted room left %s", path)
		}
		return nil
	})
	s.must(err)
	s.must(left.Close())
}

func (s *school) expectOnlyTheClassroomOff(why string) {
	s.Helper()
	s.refused(s.teacher.Ask(s.Context(), http.MethodGet, "/class/rooms", nil, nil), http.StatusServiceUnavailable, why)
	_, err := s.knock(s.visitor(), classroom.Knock{Code: "CCCCC"})
	s.refused(err, http.StatusServiceUnavailable, "the classroom is off")
	s.must(s.visitor().Ask(s.Context(), http.MethodGet, "/play", nil, nil))
	s.must(s.teacher.Ask(s.Context(), http.MethodPost, "/relay/rooms", map[string]int{"ranks": 2}, nil))
}

func TestASecondServerWaitsForTheFolder(t *testing.T) {
	t.Parallel()
	first := newSchool(t, patient)
	second := serve(t, first.options)
	second.expectOnlyTheClassroomOff("another ranklab is using it")
	first.join("Ada", "")
	first.stop()
	for end := time.Now().Add(patient); second.class.Open() != nil && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	if second.path = first.path; len(second.results("joined")) != 1 {
		t.Error("Ada is lost")
	}
}

func folderWith(t *testing.T, file []byte) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, store.FileName), file, 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestADamagedFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	damaged := bytes.Repeat([]byte("not a store"), 5000)
	s := serve(t, classroom.Options{Data: folderWith(t, damaged)})
	s.expectOnlyTheClassroomOff("is damaged")
	s.stop()
	if after, _ := os.ReadFile(filepath.Join(s.options.Data, store.FileName)); !bytes.Equal(after, damaged) {
		t.Error("it was overwritten")
	}
}

// The sample is of a class of two that has answered Predict and is in Our numbers.
func TestVersion1Opens(t *testing.T) {
	t.Parallel()
	zipped, err := os.ReadFile("testdata/classroom-v1.db.gz")
	if err != nil {
		t.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		t.Fatal(err)
	}
	sample, _ := io.ReadAll(unzipped) // a short one fails below
	s := serve(t, classroom.Options{Data: folderWith(t, sample), Absence: 100 * time.Millisecond, Pace: time.Millisecond})
	var list struct{ Rooms []classroom.RoomEntry }
	s.must(s.teacher.Ask(t.Context(), http.MethodGet, "/class/rooms", nil, &list))
	s.path = "/class/rooms/" + list.Rooms[0].ID
	s.project()
	b := s.projector.await("the run's end", func(b classroom.Board) bool { return b.Run != nil && b.Run.Finished == 1 })
	rows := s.results(classroom.Predict)
	if b.Run.Result != "2001" || len(b.Playlist) != 4 || len(rows) != 1 || rows[0]["student_id"] != "S-1" || rows[0]["answer"] != predicted {
		t.Errorf("%+v\n%v", b, rows)
	}
}

package progress

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTheFirstVersionOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	file, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	work, answers := file.Exercises["ranks/shift"], file.Questions["scan/partner"]
	if file.Student != "Sample" || !strings.Contains(work.Code, "sendrecv") || !work.Passed || work.Hints != 1 ||
		!answers.Done || !slices.Equal(answers.Tried, []string{"rank 2", "rank 1"}) {
		t.Errorf("read %+v", file)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		``:                      "not a progress file",
		`{"collective":"scan"}`: "not a progress file",
		`{"format":"ranklab-progress","version":1`:                                 "not a progress file",
		`{"format":"ranklab-progress","version":2,"exercises":[]}`:                 "version 2",
		`{"format":"ranklab-progress","version":1,"exercises":{"a/b":{"code":3}}}`: "damaged",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeListsALessonsMistakesAndStops(t *testing.T) {
	file := filepath.Join(t.TempDir(), "halo.md")
	if err := os.WriteFile(file, []byte("# Halo\n```figure\ncollective: scan\nrnaks: 3\n```\n{{tyme scan}}"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := ranklabWith("", "serve --no-open --lessons "+filepath.Dir(file))
	if got.status != 2 || got.out != "" || !strings.Contains(got.errors, file+":4: unknown key") || !strings.Contains(got.errors, file+":6: unknown measure") {
		t.Errorf("got %+v", got)
	}
}

package scene

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/ranklab/ranklab/internal/scenario/scenariotest"
	"github.com/ranklab/ranklab/internal/table"
)

func tableOf(t *testing.T, scenario string, rename string) *table.Table {
	t.Helper()
	recorded := scenariotest.Run(t, scenariotest.Parse(t, scenario), "sim").Trace
	for _, rank := range recorded.Ranks {
		for i := range rank.Buffers {
			rank.Buffers[i].Name += rename
		}
	}
	steps, err := table.New(recorded)
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestNamesStayText(t *testing.T) {
	const hostile = `"><script>&` + "\x00"
	document := New(tableOf(t, `{"collective":"scan"}`, hostile), 900, false).Document(hostile)
	if err := xml.Unmarshal([]byte(document), new(struct{})); err != nil || strings.Contains(document, "<script") {
		t.Errorf("%v in\n%s", err, document)
	}
}

func TestEveryMessageHasARouteAndTheSceneFits(t *testing.T) {
	for _, ranks := range []int{1, 5, 16, 17, 300} {
		steps := tableOf(t, fmt.Sprintf(`{"collective":"allreduce","algorithm":"recursive-doubling","ranks":%d}`, ranks), "")
		s := New(steps, 900, false)
		if s.Width > 900.01 {
			t.Errorf("%d ranks take %v pixels of 900", ranks, s.Width)
		}
		for step := 0; step <= steps.Steps(); step++ {
			frame := s.Frame(step)
			if got, want := strings.Count(frame, `class="route"`), len(steps.Messages(step)); got != want || strings.Contains(frame, "NaN") {
				t.Errorf("%d ranks, step %d: %d routes for %d messages", ranks, step, got, want)
			}
		}
	}
}

func TestALargeTreeFoldsToFit(t *testing.T) {
	steps := tableOf(t, `{"collective":"allreduce","algorithm":"recursive-doubling","ranks":32}`, "")
	result, _ := steps.Result(0).At(0)
	tree := New(steps, 900, false).History(result, 4*leafWidth)
	for _, part := range []string{`data-path="ll"`, "Open 0…7", `data-path="rr"`, "Open 24…31"} {
		if !strings.Contains(tree, part) {
			t.Errorf("no %s in %s", part, tree)
		}
	}
}

func TestLabelsWrapAfterTheirOutermostOperator(t *testing.T) {
	steps := tableOf(t, `{"collective":"allreduce","algorithm":"recursive-doubling"}`, "")
	result, _ := steps.Result(0).At(0)
	if got := fmt.Sprint(wrap(steps.Expression(result, 7), 9)); got != "[(0+1)+ (2+3)]" {
		t.Errorf("the lines are %s", got)
	}
}

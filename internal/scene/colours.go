package scene

import (
	"fmt"

	"github.com/ranklab/ranklab/internal/replay"
)

// palette is dark enough to be read as text on white. Its first colours are the
// ones that colour-blind readers tell apart best; a rank's number is always there too.
var palette = [mostRanksInWords]string{
	"#0068a8", "#b84e00", "#00785a", "#a4467f", "#756400", "#5a4fcf", "#c0233b", "#3d5866",
	"#00747f", "#8a4b1f", "#43750c", "#8a2bb5", "#24418f", "#a3305a", "#2f6145", "#6b5b73",
}

const neutral = "#566072"

// colour is a rank's own. Many ranks get a spectrum, so that order shows.
func (s *Scene) colour(rank int) string {
	switch {
	case rank < 0:
		return neutral
	case s.table.Ranks <= len(palette):
		return palette[rank]
	default:
		return fmt.Sprintf("hsl(%d 70%% 36%%)", (570-250*rank/s.table.Ranks)%360)
	}
}

// colourOf is that of the middle of the ranks whose inputs v holds.
func (s *Scene) colourOf(v *replay.Value) string { return s.colour((v.Lowest + v.Highest) / 2) }

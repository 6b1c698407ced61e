package transport

import "testing"

func TestDeadlockSentence(t *testing.T) {
	for want, waits := range map[string][]Wait{
		"deadlock: the tasks of a rank wait for each other": nil,
		// Rank 0 only leads to the cycle, and rank 1's later wait is no part of it.
		"deadlock: rank 2 waits to receive from rank 1, rank 1 waits to send to rank 2 (a.go:4)": {
			{Rank: 0, Peer: 2},
			{Rank: 1, Peer: 2, Send: true, Site: Site{"a.go", 4}},
			{Rank: 1, Peer: 0},
			{Rank: 2, Peer: 1},
		},
	} {
		if got := (&Deadlock{waits}).Error(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

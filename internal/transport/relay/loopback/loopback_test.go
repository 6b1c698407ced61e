package loopback_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/conformance"
	"github.com/ranklab/ranklab/internal/transport/relay"
	"github.com/ranklab/ranklab/internal/transport/relay/loopback"
)

func TestConformance(t *testing.T) { conformance.Run(t, loopback.New) }

// shift passes each rank's number to the next.
func shift(ranks int) func(transport.Task) error {
	return func(task transport.Task) error {
		got := []int{-1}
		send := &transport.Transfer{Peer: (task.Rank() + 1) % ranks, Data: datatype.Of([]int{task.Rank()})}
		receive := &transport.Transfer{Peer: (task.Rank() + ranks - 1) % ranks, Data: datatype.Of(got)}
		task.Send(send)
		task.Recv(receive)
		for _, t := range []*transport.Transfer{send, receive} {
			if _, err := task.WaitAny(t); err != nil {
				return err
			}
		}
		if got[0] != receive.Peer {
			return errors.New("the wrong number came")
		}
		return nil
	}
}

func TestLargestRoom(t *testing.T) {
	if err := loopback.New(relay.MaxRanks).Run(t.Context(), shift(relay.MaxRanks)); err != nil {
		t.Error(err)
	}
	err := loopback.New(relay.MaxRanks+1).Run(t.Context(), nil)
	if want := "a relay room holds 1 to 1024 ranks, not 1025"; err == nil || err.Error() != want {
		t.Errorf("Run returned %v, want %s", err, want)
	}
}

func TestInterruptionJoinsTheSeatsWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var blocked sync.WaitGroup
	blocked.Add(2)
	err := loopback.New(3).Run(ctx, func(task transport.Task) error {
		if task.Rank() == 2 {
			blocked.Wait()
			cancel()
			return nil
		}
		receive := &transport.Transfer{Peer: task.Rank() + 1}
		task.Recv(receive)
		_, err := task.Test(receive)
		if blocked.Done(); err == nil {
			_, err = task.WaitAny(receive)
		}
		return err
	})
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "rank 0 waits to receive from rank 1, rank 1 waits to receive from rank 2") {
		t.Errorf("Run returned %v", err)
	}
}

func BenchmarkShortRun(b *testing.B) {
	for b.Loop() {
		if err := loopback.New(8).Run(b.Context(), shift(8)); err != nil {
			b.Fatal(err)
		}
	}
}

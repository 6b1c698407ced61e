package transport

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The model searches plain lists for the oldest counterpart.
func TestMailboxMatchesLikeAList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var box Mailbox[*Transfer]
		var messages, receives []*Transfer
		draw := func(t *rapid.T) *Transfer {
			bit := rapid.IntRange(0, 1)
			return &Transfer{Peer: bit.Draw(t, "from"), Key: Key{Call: bit.Draw(t, "call"), Tag: bit.Draw(t, "tag")}}
		}
		match := func(mine *Transfer, own, others *[]*Transfer) *Transfer {
			i := slices.IndexFunc(*others, func(o *Transfer) bool { return o.Peer == mine.Peer && o.Key == mine.Key })
			if i < 0 {
				*own = append(*own, mine)
				return nil
			}
			defer func() { *others = slices.Delete(*others, i, i+1) }()
			return (*others)[i]
		}
		t.Repeat(map[string]func(*rapid.T){
			"message": func(t *rapid.T) {
				message := draw(t)
				got := box.Claim(message.Peer, message.Key)
				if got != match(message, &messages, &receives) {
					t.Fatal("the message claimed the wrong receive")
				}
				if got == nil {
					box.Keep(message.Peer, message.Key, message)
				}
			},
			"receive": func(t *rapid.T) {
				receive := draw(t)
				if got, _ := box.Post(receive); got != match(receive, &receives, &messages) {
					t.Fatal("the receive took the wrong message")
				}
			},
			"": func(t *rapid.T) {
				if stray, found := box.Stray(); found != (len(messages) > 0) || found && !slices.Contains(messages, stray) {
					t.Fatalf("Stray returned %v with %d messages held", stray, len(messages))
				}
			},
		})
	})
}

func TestMailboxEmptiesAfterManyMessages(t *testing.T) {
	const count = 100_000
	var box Mailbox[int]
	for i := range count {
		box.Keep(0, Key{Tag: i / 2}, i)
	}
	for tag := count/2 - 1; tag >= 0; tag-- {
		for want := 2 * tag; want < 2*tag+2; want++ {
			if got, found := box.Post(&Transfer{Key: Key{Tag: tag}}); !found || got != want {
				t.Fatalf("tag %d matched message %d, want %d", tag, got, want)
			}
		}
	}
	if n := len(box.messages.few) + len(box.messages.many) + len(box.receives.few) + len(box.receives.many); n != 0 {
		t.Errorf("%d queues are left", n)
	}
}

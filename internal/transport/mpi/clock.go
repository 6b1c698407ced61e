package mpi

import (
	"encoding/binary"
	"math"
	"time"
)

// clock tells rank 0's time on any process.
type clock struct {
	began     time.Time
	ahead     time.Duration // how far rank 0's clock is ahead of this one
	alignedAt time.Time     // kept by rank 0
}

func (c *clock) now() time.Duration { return time.Since(c.began) + c.ahead }

// agreeOnOrigin returns one instant of rank 0's clock on every process. Clocks
// drift, so it aligns them first unless that has just been done.
func (j *Job) agreeOnOrigin() time.Duration {
	const fresh = time.Second
	var origin []byte
	if time.Since(j.clock.alignedAt) < fresh {
		origin = encodeTime(j.clock.now())
	}
	if origin = j.Broadcast(origin); len(origin) > 0 {
		return decodeTime(origin)
	}
	j.alignClocks()
	j.clock.alignedAt = time.Now()
	return decodeTime(j.Broadcast(encodeTime(j.clock.now())))
}

// alignClocks has each process ask rank 0 the time, and trust the quickest
// answer: it is wrong by at most half of that round trip.
func (j *Job) alignClocks() {
	const questions = 10
	send, receive, message := j.lib.hot.isend, j.lib.hot.irecv, encodeTime(0)
	if j.rank == 0 {
		for asker := 1; asker < j.size; asker++ {
			for range questions {
				j.move(receive, message, asker)
				j.move(send, encodeTime(j.clock.now()), asker)
			}
		}
		return
	}
	quickest := time.Duration(math.MaxInt64)
	for range questions {
		asked := time.Since(j.clock.began)
		j.move(send, message, 0)
		j.move(receive, message, 0)
		if trip := time.Since(j.clock.began) - asked; trip < quickest {
			quickest, j.clock.ahead = trip, decodeTime(message)-(asked+trip/2)
		}
	}
}

func encodeTime(t time.Duration) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(t)) }

func decodeTime(b []byte) time.Duration { return time.Duration(binary.LittleEndian.Uint64(b)) }

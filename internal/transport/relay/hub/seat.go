package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/ranklab/ranklab/internal/transport/relay"
)

type seat struct {
	room  *room
	index int
	token string
	wake  chan struct{} // tells its writer that the queue has grown

	// Guarded by room.mu.
	joined, left bool
	queue        []parcel // for it to read
	charged      int      // the cost of its frames in all queues
}

// push is called with room.mu held.
func (s *seat) push(p parcel) {
	p.sender.charged += relay.Cost(p.frame)
	s.queue = append(s.queue, p)
	s.nudge()
}

func (s *seat) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// pop returns the next frame for the seat, or nil.
func (s *seat) pop() []byte {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	if len(s.queue) == 0 {
		return nil
	}
	p := s.queue[0]
	s.queue[0] = parcel{}
	s.queue = s.queue[1:]
	p.sender.charged -= relay.Cost(p.frame)
	return p.frame
}

// serve carries the seat's frames both ways until its socket ends.
func (s *seat) serve(conn *websocket.Conn) {
	defer context.AfterFunc(s.room.open, func() { conn.Close() })()
	done := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		// Any other fault reaches the reader by itself, after the seat's last frames.
		if timedOut(s.write(conn, done)) {
			s.room.leave(s, "stopped reading from the relay")
			conn.Close()
		}
	})
	s.room.leave(s, s.explain(s.read(conn)))
	close(done)
	conn.Close()
	writer.Wait()
}

func timedOut(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}

// explain says what the seat's ranks did, given why reading from them stopped.
func (s *seat) explain(err error) string {
	switch limits := s.room.limits; {
	case errors.Is(err, websocket.ErrReadLimit):
		return fmt.Sprintf("sent a frame longer than the relay's limit of %d bytes", limits.FrameBytes)
	case timedOut(err):
		return fmt.Sprintf("didn't answer the relay for %v", limits.Silence)
	}
	return "lost the connection to the relay"
}

func (s *seat) read(conn *websocket.Conn) error {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(s.room.limits.Silence)) }
	conn.SetPongHandler(heard)
	conn.SetReadLimit(int64(s.room.limits.FrameBytes))
	for {
		if err := heard(""); err != nil {
			return err
		}
		_, frame, err := conn.ReadMessage()
		if err != nil {
			return err
		}
		s.room.route(s, frame)
	}
}

func (s *seat) write(conn *websocket.Conn, done <-chan struct{}) error {
	silence := s.room.limits.Silence
	pings := time.NewTicker(silence / 3)
	defer pings.Stop()
	for {
		select {
		case <-done:
			return nil
		case <-pings.C:
			if err := conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(silence)); err != nil {
				return err
			}
		case <-s.wake:
			frame := s.pop()
			if frame == nil {
				continue
			}
			s.nudge()                                          // there may be more, but a ping gets its turn
			_ = conn.SetWriteDeadline(time.Now().Add(silence)) // only recorded, so it can't fail
			if err := conn.WriteMessage(websocket.BinaryMessage, frame); err != nil {
				return err
			}
		}
	}
}

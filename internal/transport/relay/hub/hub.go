// Package hub is the relay's server side. It makes rooms and routes the frames
// of their seats by the header alone.
package hub

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/ranklab/ranklab/internal/transport/relay"
)

// Limits bounds a hub. Every field must be positive.
type Limits struct {
	Rooms      int           // at one time
	Ranks      int           // in a room; relay.MaxRanks at most
	FrameBytes int           // in a frame
	QueueBytes int           // of one seat's frames waiting for their readers
	Join       time.Duration // from making a room until all its seats are taken
	Silence    time.Duration // without a frame or a pong, before a seat counts as lost
}

// DefaultLimits leaves room for all that honest seats can have on the way.
func DefaultLimits() Limits {
	return Limits{Rooms: 64, Ranks: relay.MaxRanks, FrameBytes: 4 << 20, QueueBytes: 4 << 20, Join: 30 * time.Second, Silence: 30 * time.Second}
}

// Hub serves POST /relay/rooms and GET /relay/seats/{token}.
type Hub struct {
	limits  Limits
	mux     *http.ServeMux
	sockets sync.WaitGroup

	mu     sync.Mutex // taken before any room's
	rooms  map[*room]struct{}
	tokens map[string]*seat // of the seats not yet taken
	closed bool
}

// New returns a hub without rooms.
func New(limits Limits) *Hub {
	h := &Hub{limits: limits, mux: http.NewServeMux(), rooms: map[*room]struct{}{}, tokens: map[string]*seat{}}
	h.mux.HandleFunc("POST /relay/rooms", h.serveRoom)
	h.mux.HandleFunc("GET /relay/seats/{token}", h.serveSeat)
	return h
}

// ServeHTTP refuses the pages of other sites. A request without an Origin comes
// from a program, not from such a page.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			http.Error(w, "the relay serves only its own site's pages, and this request's Origin doesn't match its Host", http.StatusForbidden)
			return
		}
	}
	h.mux.ServeHTTP(w, r)
}

// Rooms returns the number of open rooms.
func (h *Hub) Rooms() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.rooms)
}

// Close ends every room, refuses new ones, and returns when all sockets are closed.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for r := range h.rooms {
		h.remove(r)
	}
	h.mu.Unlock()
	h.sockets.Wait()
}

func (h *Hub) serveRoom(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Ranks int `json:"ranks"`
	}
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10)).Decode(&request) != nil {
		http.Error(w, `ask for a room with a body such as {"ranks":5}`, http.StatusBadRequest)
		return
	}
	if err := relay.CheckSize(request.Ranks, min(h.limits.Ranks, relay.MaxRanks)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer, err := h.open(request.Ranks)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(answer) // if the asker has gone, the room expires
}

func (h *Hub) open(ranks int) (relay.Room, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.closed:
		return relay.Room{}, errors.New("the relay has shut down")
	case len(h.rooms) >= h.limits.Rooms:
		return relay.Room{}, fmt.Errorf("all %d of the relay's rooms are in use; try again when a run has ended", h.limits.Rooms)
	}
	r := &room{ranks: ranks, limits: h.limits}
	r.open, r.hangUp = context.WithCancel(context.Background())
	answer := relay.Room{Ranks: ranks}
	for index := range relay.Seats(ranks) {
		s := &seat{room: r, index: index, token: rand.Text(), wake: make(chan struct{}, 1)}
		r.seats = append(r.seats, s)
		h.tokens[s.token] = s
		answer.Seats = append(answer.Seats, s.token)
	}
	r.timer = time.AfterFunc(h.limits.Join, func() { h.expire(r) })
	h.rooms[r] = struct{}{}
	return answer, nil
}

var upgrader = websocket.Upgrader{ReadBufferSize: 16 << 10, WriteBufferSize: 16 << 10, WriteBufferPool: new(sync.Pool)}

func (h *Hub) serveSeat(w http.ResponseWriter, r *http.Request) {
	if !websocket.IsWebSocketUpgrade(r) {
		http.Error(w, "a seat is taken by opening a WebSocket", http.StatusBadRequest)
		return
	}
	s := h.take(r.PathValue("token"))
	if s == nil {
		http.Error(w, "this seat is unknown, is taken, or its room has ended; ask for a new room", http.StatusNotFound)
		return
	}
	defer h.sockets.Done()
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil {
		s.serve(conn)
	} else {
		s.room.leave(s, "couldn't open a WebSocket to the relay")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.room.deserted() {
		h.remove(s.room)
	}
}

// take spends a token and returns its seat, or nil.
func (h *Hub) take(token string) *seat {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.tokens[token]
	if s != nil {
		delete(h.tokens, token)
		h.sockets.Add(1)
		s.room.enter(s)
	}
	return s
}

// expire is the end of the time for joining a room, or for leaving a broken one.
func (h *Hub) expire(r *room) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.overdue() {
		h.remove(r)
	}
}

// remove forgets a room and closes its sockets. The caller holds h.mu.
func (h *Hub) remove(r *room) {
	delete(h.rooms, r)
	for _, s := range r.seats {
		delete(h.tokens, s.token)
	}
	r.close()
}

package hub_test

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/ranklab/ranklab/internal/transport/relay"
	"github.com/ranklab/ranklab/internal/transport/relay/hub"
	"github.com/ranklab/ranklab/internal/transport/relay/loopback"
)

// site is a hub on loopback that ends with its test.
type site struct {
	*testing.T
	hub *hub.Hub
	url string
}

func newSite(t *testing.T, adjust func(*hub.Limits)) site {
	limits := hub.DefaultLimits()
	if adjust != nil {
		adjust(&limits)
	}
	h := hub.New(limits)
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Cleanup(h.Close)
	return site{t, h, server.URL}
}

func (s site) open(ranks int) []string {
	s.Helper()
	room, err := loopback.Open(s.Context(), s.url, ranks)
	if err != nil {
		s.Fatal(err)
	}
	return room.Seats
}

func (s site) dial(token string) relay.Conn {
	s.Helper()
	conn, err := loopback.Dial(s.Context(), s.url, token)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { conn.Close() })
	return conn
}

// fill opens a room and takes all its seats.
func (s site) fill(ranks int) []relay.Conn {
	var conns []relay.Conn
	for _, token := range s.open(ranks) {
		conns = append(conns, s.dial(token))
	}
	return conns
}

func (s site) write(conn relay.Conn, frame []byte) {
	s.Helper()
	if err := conn.Write(frame); err != nil {
		s.Fatal(err)
	}
}

// reads checks the next frame of conn.
func (s site) reads(conn relay.Conn, want []byte) {
	s.Helper()
	if got, err := conn.Read(); err != nil || !bytes.Equal(got, want) {
		s.Fatalf("read %.200q, %v; want %.200q", got, err, want)
	}
}

func (s site) refused(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want an error with %q", err, want)
	}
}

func (s site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s site) empties() {
	s.Helper()
	s.eventually("no room is open", func() bool { return s.hub.Rooms() == 0 })
}

// frame has a kind that no seat knows; the hub doesn't look.
func frame(from, to int, body string) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0xEE}, uint32(from<<16|to)), body...)
}

func TestRoutesByRankWithinARoom(t *testing.T) {
	s := newSite(t, nil)
	room, other := s.fill(10), s.fill(10)
	s.write(other[1], frame(1, 0, "elsewhere"))
	s.reads(other[0], frame(1, 0, "elsewhere"))
	s.write(room[1], frame(9, 8, "from seat 1 to seat 0"))
	s.write(room[1], frame(1, relay.Everyone, "to all"))
	s.reads(room[0], frame(9, 8, "from seat 1 to seat 0"))
	for _, conn := range room {
		s.reads(conn, frame(1, relay.Everyone, "to all"))
	}
	s.write(other[1], frame(1, 0, "and nothing between"))
	s.reads(other[0], frame(1, 0, "and nothing between"))
}

func TestFramesWaitForTheirSeat(t *testing.T) {
	s := newSite(t, nil)
	tokens := s.open(2)
	early := s.dial(tokens[0])
	s.write(early, frame(0, 1, "first"))
	s.write(early, frame(0, 0, "echo"))
	s.reads(early, frame(0, 0, "echo"))
	s.reads(s.dial(tokens[1]), frame(0, 1, "first"))
}

func TestTokensAreSecretAndSingleUse(t *testing.T) {
	s := newSite(t, nil)
	tokens := append(s.open(2), s.open(2)...)
	seen := map[string]bool{}
	for _, token := range tokens {
		if seen[token] || 5*len(token) < 128 { // base32
			t.Errorf("the token %q is repeated or short", token)
		}
		seen[token] = true
	}
	s.dial(tokens[0])
	for _, token := range []string{tokens[0], tokens[1][1:], "0"} {
		_, err := loopback.Dial(t.Context(), s.url, token)
		s.refused(err, "this seat is unknown, is taken")
	}
}

func TestOriginMustMatchHost(t *testing.T) {
	s := newSite(t, nil)
	token := s.open(1)[0]
	for _, c := range []struct {
		origin       string
		post, socket int
	}{
		{"http://elsewhere.invalid", http.StatusForbidden, http.StatusForbidden},
		{"null", http.StatusForbidden, http.StatusForbidden},
		{s.url, http.StatusOK, http.StatusSwitchingProtocols}, // the refusals didn't spend the token
	} {
		request := httptest.NewRequest(http.MethodPost, s.url+"/relay/rooms", strings.NewReader(`{"ranks":1}`))
		request.Header.Set("Origin", c.origin)
		posted := httptest.NewRecorder()
		s.hub.ServeHTTP(posted, request)
		conn, response, err := new(websocket.Dialer).Dial("ws"+s.url[len("http"):]+"/relay/seats/"+token, request.Header)
		if response == nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if err == nil {
			conn.Close()
		}
		if posted.Code != c.post || response.StatusCode != c.socket {
			t.Errorf("from %s: statuses %d and %d, want %d and %d", c.origin, posted.Code, response.StatusCode, c.post, c.socket)
		}
	}
}

func TestBadRequests(t *testing.T) {
	s := newSite(t, func(l *hub.Limits) { l.Ranks = 64 })
	for _, c := range []struct{ method, path, body, want string }{
		{http.MethodPost, "rooms", `{"ranks":0}`, "a relay room holds 1 to 64 ranks, not 0"},
		{http.MethodPost, "rooms", `{"ranks":65}`, "a relay room holds 1 to 64 ranks, not 65"},
		{http.MethodPost, "rooms", `{"ranks":"five"}`, "ask for a room with a body such as"},
		{http.MethodPost, "rooms", strings.Repeat(" ", 1<<11) + `{"ranks":1}`, "ask for a room with a body such as"},
		{http.MethodGet, "seats/A", "", "a seat is taken by opening a WebSocket"},
	} {
		response := httptest.NewRecorder()
		s.hub.ServeHTTP(response, httptest.NewRequest(c.method, "/relay/"+c.path, strings.NewReader(c.body)))
		if response.Code != http.StatusBadRequest || !strings.HasPrefix(response.Body.String(), c.want) {
			t.Errorf("%.30q got %d %q, want %q", c.body, response.Code, response.Body, c.want)
		}
	}
	if n := s.hub.Rooms(); n != 0 {
		t.Errorf("%d rooms were opened", n)
	}
}

func TestRoomsAreBoundedAndAClosedTabFreesOne(t *testing.T) {
	s := newSite(t, func(l *hub.Limits) { l.Rooms = 1 })
	tokens := s.open(3)
	_, err := loopback.Open(t.Context(), s.url, 3)
	s.refused(err, "all 1 of the relay's rooms are in use")
	first, second := s.dial(tokens[0]), s.dial(tokens[1])
	first.Close()
	second.Close()
	s.empties()
	_, err = loopback.Dial(t.Context(), s.url, tokens[2])
	s.refused(err, "its room has ended")
	s.open(3)
}

func TestBadFramesBreakTheRoom(t *testing.T) {
	s := newSite(t, func(l *hub.Limits) { l.FrameBytes = 100 })
	for deed, bad := range map[string][]byte{
		"posed as rank 2":                                         frame(2, 0, ""),
		"posed as rank 17":                                        frame(17, 0, ""),
		"sent a frame without a header":                           {1, 0},
		"sent a frame to rank 10, which isn't in the room":        frame(1, 10, ""),
		"sent a frame longer than the relay's limit of 100 bytes": frame(1, 0, strings.Repeat("x", 96)),
	} {
		room := s.fill(10)
		s.write(room[1], bad)
		s.reads(room[0], relay.Failure(1, "ranks 1 and 9 "+deed))
	}
}

func TestQueuesAreBounded(t *testing.T) {
	s := newSite(t, func(l *hub.Limits) { l.QueueBytes = 1000 })
	tokens := s.open(3)
	flooder, witness := s.dial(tokens[0]), s.dial(tokens[1])
	for range 20 { // frames that have been read don't count
		s.write(flooder, frame(0, 1, ""))
		s.reads(witness, frame(0, 1, ""))
	}
	for range 20 {
		s.write(flooder, frame(0, 2, ""))
	}
	s.reads(witness, relay.Failure(0, "rank 0 sent more than the 1000 bytes that may wait in the relay"))
}

func TestRoomThatNobodyJoinsExpires(t *testing.T) {
	s := newSite(t, func(l *hub.Limits) { l.Join = time.Millisecond })
	tokens := s.open(2)
	s.empties()
	_, err := loopback.Dial(t.Context(), s.url, tokens[0])
	s.refused(err, "its room has ended")
}

// The survivor keeps answering pings and never leaves, yet the room goes.
func TestRoomThatNotEveryoneJoinsExpires(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(l *hub.Limits) { l.Join, l.Silence = time.Second, time.Second })
	conn := s.dial(s.open(2)[0])
	s.reads(conn, relay.Failure(1, "rank 1 didn't join the relay within 1s"))
	if _, err := conn.Read(); err == nil {
		t.Error("the socket stayed open")
	}
	s.empties()
}

// A native client answers pings only while it reads, and rank 1 never does.
func TestSilentSeatIsLost(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(l *hub.Limits) { l.Silence = time.Second })
	s.reads(s.fill(2)[0], relay.Failure(1, "rank 1 didn't answer the relay for 1s"))
}

// Rank 1 keeps talking, so only the hub's blocked write can give it away.
func TestSeatThatNeverReadsIsLost(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(l *hub.Limits) { l.Silence, l.QueueBytes = time.Second, 64<<20 })
	room := s.fill(2)
	filler, chatter := frame(0, 1, strings.Repeat("x", 1<<20)), frame(1, 0, "")
	for sent := 0; ; sent++ {
		if sent < 16 { // more than the sockets hold
			s.write(room[0], filler)
		}
		_ = room[1].Write(chatter) // fails once the hub has hung up
		if got, err := room[0].Read(); !bytes.Equal(got, chatter) {
			if !bytes.Equal(got, relay.Failure(1, "rank 1 stopped reading from the relay")) {
				t.Errorf("read %q, %v", got, err)
			}
			return
		}
	}
}

func TestCloseEndsEverything(t *testing.T) {
	s := newSite(t, nil)
	conn := s.dial(s.open(2)[0])
	s.hub.Close()
	if _, err := conn.Read(); err == nil || s.hub.Rooms() != 0 {
		t.Errorf("after Close, Read returned %v and %d rooms are open", err, s.hub.Rooms())
	}
	_, err := loopback.Open(t.Context(), s.url, 1)
	s.refused(err, "the relay has shut down")
}

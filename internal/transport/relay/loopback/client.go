package loopback

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/ranklab/ranklab/internal/transport/relay"
	"github.com/ranklab/ranklab/internal/transport/relay/hub"
)

// dialTCP makes connections that are reset when closed. Otherwise each would
// hold its port for a minute, and thousands of short runs would use them all up.
func dialTCP(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // a saving, not a need
	}
	return conn, err
}

var (
	client = http.Client{Transport: &http.Transport{DialContext: dialTCP, DisableKeepAlives: true}}
	dialer = websocket.Dialer{NetDialContext: dialTCP, ReadBufferSize: 16 << 10, WriteBufferSize: 16 << 10, WriteBufferPool: new(sync.Pool)}
)

// Open asks the hub of the site at baseURL, such as "http://127.0.0.1:8080", for a room.
func Open(ctx context.Context, baseURL string, ranks int) (relay.Room, error) {
	body := strings.NewReader(fmt.Sprintf(`{"ranks":%d}`, ranks))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(baseURL, "/")+"/relay/rooms", body)
	if err != nil {
		return relay.Room{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return relay.Room{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return relay.Room{}, refusal(response)
	}
	var room relay.Room
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&room)
	if err != nil || room.Ranks != ranks || len(room.Seats) != relay.Seats(ranks) {
		return relay.Room{}, fmt.Errorf("the answer from %s is not a room of %d ranks", baseURL, ranks)
	}
	return room, nil
}

// Dial takes a seat at the hub of the site at baseURL.
func Dial(ctx context.Context, baseURL, token string) (relay.Conn, error) {
	address := "ws" + strings.TrimPrefix(strings.TrimSuffix(baseURL, "/"), "http") + "/relay/seats/" + token
	conn, response, err := dialer.DialContext(ctx, address, nil)
	if response != nil {
		defer response.Body.Close()
	}
	switch {
	case errors.Is(err, websocket.ErrBadHandshake):
		return nil, refusal(response)
	case err != nil:
		return nil, err
	}
	conn.SetReadLimit(int64(hub.DefaultLimits().FrameBytes))
	return socket{conn}, nil
}

func refusal(response *http.Response) error {
	sentence, _ := io.ReadAll(io.LimitReader(response.Body, 1<<10))
	return errors.New(cmp.Or(strings.TrimSpace(string(sentence)), response.Status))
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, frame, err := s.conn.ReadMessage()
	return frame, err
}

func (s socket) Write(frame []byte) error { return s.conn.WriteMessage(websocket.BinaryMessage, frame) }
func (s socket) Close() error             { return s.conn.Close() }

package relay

import "github.com/ranklab/ranklab/internal/transport"

// MaxWholeBytes is the longest payload that a single frame may carry.
const MaxWholeBytes = eagerBytes

// Message returns the frame of a whole message.
func Message(e transport.Envelope, payload []byte) []byte {
	return append(newFrame(kindMessage, e.From, e.To).envelope(e), payload...)
}

// ReadMessage undoes Message. It reports false for any other frame.
func ReadMessage(frame []byte) (e transport.Envelope, payload []byte, ok bool) {
	from, to, ok := Route(frame)
	if !ok || kind(frame[0]) != kindMessage {
		return e, nil, false
	}
	body := &decoder{rest: frame[headerBytes:]}
	e, payload = body.envelope(from, to), body.payload(eagerBytes)
	return e, payload, body.whole()
}

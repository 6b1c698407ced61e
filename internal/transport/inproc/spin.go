package inproc

// mostSpins is how often a rank looks for its peer before it sleeps: for some
// hundreds of microseconds, several times as long as waking it would take.
const mostSpins = 8192

// linger passes a moment of a spin. After about a microsecond it offers the core
// to other threads, since on a busy machine the peer may be waiting for this one.
func linger(spins int) {
	if spins%64 == 63 {
		yieldCore()
	} else {
		pause()
	}
}

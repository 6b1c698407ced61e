package server

import (
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// nativeRefusal returns why a request may not use this machine's processors, or
// "". It is the one place where that is decided: first that the request is from a
// script of our own pages, and then that the person is the server's owner.
func nativeRefusal(r *http.Request) string {
	const onlyOwner = "Only the person who started this server can start native runs, "
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	// Another site's form or image can't send JSON, and can't choose its Origin.
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case r.Method != http.MethodPost || mediaType != "application/json":
		return "A native run takes a POST of JSON; start one from the playground or the benchmarks page."
	case wasForwarded(r.Header):
		return onlyOwner + "and this request came through a proxy; open the site as localhost on the server's own machine."
	case !strings.EqualFold(r.Header.Get("Origin"), scheme+r.Host):
		return "Only this server's own pages can start native runs; start one from the playground or the benchmarks page."
	case !isLoopback(r.RemoteAddr) || !isLoopback(r.Host):
		return onlyOwner + "by opening it as localhost on its own machine; run ranklab on yours to have your own."
	}
	return ""
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	ip, _ := netip.ParseAddr(host) // a name is no address, and so no loopback address
	return ip.Unmap().IsLoopback() || strings.EqualFold(host, "localhost")
}

// wasForwarded reports whether a proxy has signed the request. One on this
// machine makes every visitor a loopback peer.
func wasForwarded(header http.Header) bool {
	for name := range header {
		if strings.HasPrefix(name, "X-Forwarded") || slices.Contains([]string{"Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip", "True-Client-Ip"}, name) {
			return true
		}
	}
	return false
}

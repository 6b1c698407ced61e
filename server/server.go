// Package server serves ranklab's pages, the WASM that they run, and the relay
// between their ranks.
package server

import (
	"context"
	"io/fs"
	"net/http"
	"path"

	"github.com/a-h/templ"

	"github.com/ranklab/ranklab/internal/classroom"
	"github.com/ranklab/ranklab/internal/course"
	"github.com/ranklab/ranklab/internal/scene"
	"github.com/ranklab/ranklab/internal/transport/relay/hub"
	"github.com/ranklab/ranklab/internal/wasmbuild"
	"github.com/ranklab/ranklab/web"
)

// Site is the whole site, as an http.Handler.
type Site struct {
	routes *http.ServeMux
	hub    *hub.Hub
	native *nativeRunner
	name   string
	course *course.Course

	programs *programs

	class     Class
	classroom *classroom.Classroom // nil until it is opened
}

// New returns a site whose pages can be served at once, while build makes the
// WASM. Besides this machine's own names and addresses, it answers to name.
func New(name string, lessons *course.Course, build func() (wasmbuild.Program, error)) *Site {
	s := &Site{routes: http.NewServeMux(), hub: hub.New(hub.DefaultLimits()), native: newNativeRunner(), name: name, course: lessons, programs: buildPrograms(build)}
	s.serveCourse()
	s.routes.Handle("GET /play", page(web.Play()))
	s.routes.Handle("GET /types", page(web.Types()))
	s.routes.Handle("GET /bench", page(web.Bench()))
	s.routes.Handle("/native/", unless(s.nativeRefusal, s.native))
	s.routes.Handle("/", templ.Handler(web.NotFound(), templ.WithStatus(http.StatusNotFound)))
	s.routes.Handle("/relay/", unless(s.relayRefusal, s.hub))
	s.routes.HandleFunc("GET /visitor", s.serveVisitor)
	s.routes.HandleFunc("GET /healthz", s.programs.health)
	s.routes.Handle("GET /wasm/{file}", s.programs)
	s.routes.Handle("GET /static/scene.css", newAsset("scene.css", []byte(scene.Stylesheet)))
	s.routes.Handle("GET /static/themes.css", newAsset("themes.css", []byte(scene.Themes)))
	names, _ := fs.Glob(web.Static, "static/*") // embedded files can always be read
	for _, name := range names {
		data, _ := fs.ReadFile(web.Static, name)
		s.routes.Handle("GET /"+name, newAsset(path.Base(name), data))
	}
	return s
}

// Ready waits until all the WASM can be served, or returns why it can't.
func (s *Site) Ready(ctx context.Context) error { return s.programs.all.wait(ctx) }

// Close ends the relay's rooms and the classroom.
func (s *Site) Close() {
	s.hub.Close()
	if s.classroom != nil {
		s.classroom.Close()
	}
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header(), r.URL)
	r = s.asSent(r)
	if refusal := s.refusal(r); refusal != "" {
		http.Error(w, refusal, http.StatusForbidden)
		return
	}
	s.routes.ServeHTTP(w, r)
}

package server

import (
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"github.com/ranklab/ranklab/internal/classroom"
	"github.com/ranklab/ranklab/web"
)

// Class says whom a site admits.
type Class struct {
	Guests  bool     // visitors without the teacher's cookie are guests
	BaseURL *url.URL // the site's address at a proxy, or nil
	classroom.Options
}

// OpenClassroom adds the classroom to a site that is not serving yet.
func (s *Site) OpenClassroom(class Class) *classroom.Classroom {
	class.Course = s.course
	s.class, s.classroom = class, classroom.New(class.Options)
	s.routes.Handle("/class/", s.classroom.Handler(s.teaches))
	s.routes.HandleFunc("GET /teach", s.serveTeach)
	seat := page(web.Seat())
	for _, pattern := range []string{"GET /r", "GET /r/{$}", "GET /r/{code}", "GET /r/{code}/{$}"} {
		s.routes.Handle(pattern, seat)
	}
	return s.classroom
}

var teachPage = page(web.Teach())

// serveTeach sends the teacher's link on at once, so that its key leaves the address bar.
func (s *Site) serveTeach(w http.ResponseWriter, r *http.Request) {
	key := r.URL.Query().Get("key")
	switch redeemed := key != "" && s.classroom.Redeem(w, r, key); {
	case !redeemed && !s.teaches(r):
		w.Header().Set("Cache-Control", "no-store")
		templ.Handler(web.NotTeacher(key != ""), templ.WithStatus(http.StatusForbidden)).ServeHTTP(w, r)
	case key != "":
		http.Redirect(w, r, "/teach", http.StatusSeeOther)
	default:
		teachPage.ServeHTTP(w, r)
	}
}

// serveVisitor tells a page whether to keep its runs in the simulator.
func (s *Site) serveVisitor(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]bool{"guest": s.isGuest(r)}) // a page that has gone can't be told
}

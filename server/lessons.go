package server

import (
	"context"
	"io"
	"net/http"

	"github.com/a-h/templ"

	"github.com/ranklab/ranklab/web"
)

// serveCourse routes the front page and the lessons. A lesson's runs wait for its
// first visitor.
func (s *Site) serveCourse() {
	c := s.course
	s.routes.Handle("GET /{$}", page(web.Home(c)))
	s.routes.Handle("GET /lessons/{$}", http.RedirectHandler("/#lessons", http.StatusFound))
	for _, listed := range c.Lessons {
		s.routes.Handle("GET /lessons/"+listed.Name, page(templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
			lesson, err := c.Lesson(listed.Name)
			if err != nil {
				return err
			}
			return web.Lesson(c, lesson).Render(ctx, w)
		})))
	}
}

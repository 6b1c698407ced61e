package server

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/a-h/templ"
)

// asset is a file that never changes while the server runs. Browsers keep it, and
// ask each time whether theirs is current.
type asset struct {
	contentType, etag string
	plain             []byte
	zipped            func() []byte
}

func init() {
	// Windows takes these from its registry, where they are often wrong.
	_ = mime.AddExtensionType(".js", "text/javascript")
	_ = mime.AddExtensionType(".css", "text/css")
}

func newAsset(name string, data []byte) *asset {
	digest := sha256.Sum256(data)
	return &asset{
		contentType: mime.TypeByExtension(path.Ext(name)),
		etag:        fmt.Sprintf(`W/"%x"`, digest[:12]),
		plain:       data,
		zipped: sync.OnceValue(func() []byte {
			var zipped bytes.Buffer // writing to it can't fail
			writer := gzip.NewWriter(&zipped)
			_, _ = writer.Write(data)
			_ = writer.Close()
			return zipped.Bytes()
		}),
	}
}

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), a.plain
	header.Set("Content-Type", a.contentType)
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", a.etag)
	header.Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = a.zipped()
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// page serves a component that is the same for every visitor.
func page(component templ.Component) http.Handler {
	rendered := sync.OnceValues(func() (*asset, error) {
		var html bytes.Buffer
		err := component.Render(context.Background(), &html)
		return newAsset(".html", html.Bytes()), err
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if html, err := rendered(); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			html.ServeHTTP(w, r)
		}
	})
}

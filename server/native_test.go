package server

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/internal/scenario"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/web"
)

// endlessBegan hears from each run of the endless algorithm that anyone waits for.
var endlessBegan = make(chan struct{})

func init() {
	free := func(coll.Shape) coll.Cost { return coll.Cost{} }
	coll.Register(coll.Scan, func(c *coll.Call, _, _ coll.Buf, _ coll.Op) {
		if c.Rank == 1 {
			panic("out of cheese")
		}
	}, coll.Entry{Name: "faulty", Cost: free})
	coll.Register(coll.Scan, func(c *coll.Call, sbuf, rbuf coll.Buf, _ coll.Op) {
		for {
			c.Sendrecv(sbuf, c.Rank^1, rbuf, c.Rank^1)
			select {
			case endlessBegan <- struct{}{}:
			case <-time.After(time.Millisecond): // keeps the trace short
			}
		}
	}, coll.Entry{Name: "endless", Cost: free})
}

// ownersRequest is what a page sends from the server's own machine.
func ownersRequest(route, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "http://localhost:8080/native/"+route, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Origin", "http://localhost:8080")
	r.Header.Set("Content-Type", "application/json")
	return r
}

func answer(site *Site, r *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	site.ServeHTTP(response, r)
	return response
}

func parameters(query string) string {
	var pairs [][]string
	for pair := range strings.SplitSeq(query, "&") {
		pairs = append(pairs, strings.SplitN(pair, "=", 2))
	}
	body, _ := json.Marshal(map[string]any{"parameters": pairs})
	return string(body)
}

func lines[T any](t *testing.T, response *httptest.ResponseRecorder) (all []T) {
	t.Helper()
	for line := range strings.Lines(response.Body.String()) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%d, %.200s", response.Code, line)
		}
		all = append(all, value)
	}
	return all
}

func TestOnlyTheOwnerStartsNativeRuns(t *testing.T) {
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	host := func(host string) func(*http.Request) {
		return func(r *http.Request) { r.Host = host; r.Header.Set("Origin", "http://"+host) }
	}
	site := builtSite(t)
	for name, test := range map[string]struct {
		change func(*http.Request)
		want   string // in the refusal; empty if there is none
	}{
		"IPv6":           {func(r *http.Request) { host("[::1]:8080")(r); r.RemoteAddr = "[::1]:50000" }, ""},
		"an address":     {host("127.0.0.1:8080"), ""},
		"a charset":      {header("Content-Type", "application/json; charset=utf-8"), ""},
		"another peer":   {func(r *http.Request) { r.RemoteAddr = "192.0.2.7:50000" }, "Only the person who started"},
		"the lab's name": {host("lab.example:8080"), "Only the person who started"},
		"no origin":      {func(r *http.Request) { r.Header.Del("Origin") }, "own pages"},
		"another port":   {header("Origin", "http://localhost:9090"), "own pages"},
		"another scheme": {header("Origin", "https://localhost:8080"), "own pages"},
		"a GET":          {func(r *http.Request) { r.Method = http.MethodGet }, "POST of JSON"},
		"a form":         {header("Content-Type", "text/plain"), "POST of JSON"},
		"Forwarded":      {header("Forwarded", "for=192.0.2.7"), "through a proxy"},
		"X-Forwarded":    {header("X-Forwarded-For", "127.0.0.1"), "through a proxy"},
		"X-Real-IP":      {header("X-Real-IP", "192.0.2.7"), "through a proxy"},
		"Via":            {header("Via", "1.1 proxy"), "through a proxy"},
	} {
		for _, route := range []string{"plan", "run", "bench", "fit"} {
			r := ownersRequest(route, "not JSON")
			test.change(r)
			status := http.StatusForbidden
			if test.want == "" {
				status = http.StatusBadRequest // it got as far as being read
			}
			if got := answer(site, r); got.Code != status || !strings.Contains(got.Body.String(), test.want) {
				t.Errorf("%s to %s: %d, %s", name, route, got.Code, got.Body)
			}
		}
	}
}

func TestANativeRunTooLargeForABrowserGivesAMeasuredTrace(t *testing.T) {
	site, body := builtSite(t), parameters("collective=MPI_Bcast&algorithm=binomial&ranks=3&type=float64&count=2200000")
	if got := answer(site, ownersRequest("plan", body)).Body.String(); got != `{"collective":"bcast","algorithm":"binomial","op":"","ranks":3,"simulated":false,"inputs":[]}`+"\n" {
		t.Error(got)
	}
	recorded, err := trace.Read(answer(site, ownersRequest("run", body)).Body)
	if err != nil {
		t.Fatal(err)
	}
	if e := recorded.Ranks[2].Events[0]; recorded.Transport != "inproc" || e.Dst.Len() != 8*2200000 || e.End <= e.Start {
		t.Errorf("on %s: %+v", recorded.Transport, e)
	}
}

func TestASweepStreamsAViewForEachResult(t *testing.T) {
	views := lines[web.Sweep](t, answer(builtSite(t), ownersRequest("bench", `{"collective":"exscan","algorithm":"all","sizes":"64KiB","width":500}`)))
	for i, view := range views {
		if view.Done != i || view.Total != len(views)-1 || len(view.Rows) != i || strings.Count(view.Charts[1], `class="marker"`) != i {
			t.Errorf("view %d: %+v", i, view)
		}
	}
	if last := views[len(views)-1]; last.Done < 2 || last.Sizes[0] != "64 KiB" || last.Rows[0][0].Usec == "" {
		t.Errorf("%+v", last)
	}
}

func TestAFitEndsWithAMachineThatThePlaygroundTakes(t *testing.T) {
	views := lines[web.Fit](t, answer(builtSite(t), ownersRequest("fit", `{}`)))
	query, _ := url.ParseQuery(views[len(views)-1].Query)
	query.Del("transport")
	var s scenario.Scenario
	for key := range query {
		if err := s.Set(key, query.Get(key)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := s.Plan(scenario.BrowserLimits); err != nil || s.Alpha == nil || *s.Alpha <= 0 || *s.Beta <= 0 || views[len(views)-2].Query != "" {
		t.Errorf("%v: %v", query, err)
	}
}

func TestRefusalsAndFailuresAreSentences(t *testing.T) {
	site := builtSite(t)
	for _, test := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"run", parameters("collective=scan&count=99999999"), 400, "the limit for a native run from a page is 1 GiB"},
		{"run", parameters("collective=scan&ranks=2000"), 400, "use 1024 ranks or fewer"},
		{"plan", parameters("colective=scan"), 400, `did you mean "collective"`},
		{"plan", strings.Repeat(" ", longestRequest+1), 400, "at most 4 MiB"},
		{"bench", `{"collective":"scan","sizes":"1GiB"}`, 400, "the largest size that fits is 268435456 bytes"},
		{"bench", `{"collective":"scan","ranks":"two"}`, 400, "ranks must be a whole number"},
		{"bench", `{"collective":"scan","sizes":"` + strings.Repeat("8,", 300) + `"}`, 400, "400 characters"},
		{"bench", `{"collective":"barrier"}`, 400, "no sizes to sweep"},
		{"nothing", `{}`, 404, "not found"},
		{"run", parameters("collective=scan&algorithm=faulty"), 422, "rank 1 panicked: out of cheese"},
		{"bench", `{"collective":"scan","algorithm":"faulty"}`, 200, `{"error":"rank 1 panicked: out of cheese"}`},
	} {
		if got := answer(site, ownersRequest(test.route, test.body)); got.Code != test.status || !strings.Contains(got.Body.String(), test.want) {
			t.Errorf("%s %.60s: %d, %.300s", test.route, test.body, got.Code, got.Body)
		}
	}
}

var endlessBodies = map[string]string{
	"run":   parameters("collective=scan&algorithm=endless&ranks=2"),
	"bench": `{"collective":"scan","algorithm":"endless"}`,
}

func TestARunEndsAtTheTimeLimit(t *testing.T) {
	site := builtSite(t)
	site.native.timeout = 50 * time.Millisecond
	for route, body := range endlessBodies {
		if got := answer(site, ownersRequest(route, body)).Body.String(); !strings.Contains(got, "reached a page's limit of 0.05 s") {
			t.Errorf("%s: %.300s", route, got)
		}
	}
}

func TestRunsTakeTurnsAndEndWhenThePageGoes(t *testing.T) {
	for route, body := range endlessBodies {
		site := builtSite(t)
		site.native.patience = 20 * time.Millisecond
		server := httptest.NewServer(site)
		ctx, leave := context.WithCancel(t.Context())
		r, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/native/"+route, strings.NewReader(body))
		r.Header = http.Header{"Origin": {server.URL}, "Content-Type": {"application/json"}}
		go func() {
			if response, err := server.Client().Do(r); err == nil {
				<-ctx.Done()
				_ = response.Body.Close()
			}
		}()
		<-endlessBegan
		if got := answer(site, ownersRequest("run", parameters("collective=scan"))); got.Code != http.StatusConflict || !strings.Contains(got.Body.String(), "one at a time") {
			t.Errorf("during %s: %d, %.200s", route, got.Code, got.Body)
		}
		leave()
		site.native.patience = site.native.timeout / 2
		if got := answer(site, ownersRequest("run", parameters("collective=scan"))); got.Code != http.StatusOK {
			t.Errorf("after %s: %d, %s", route, got.Code, got.Body)
		}
		server.Close()
	}
}

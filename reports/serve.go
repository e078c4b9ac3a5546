package reports

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"rein/analyze"
	"rein/analyze/ledger"
)

const (
	maxBody      = 2 << 20
	defaultLimit = 10
	maxLimit     = 100
	ledgerRoute  = "/dsh-task-capsule/ledger/"
)

// Handler serves the report and the ledger of some logs, which it reads afresh for each request.
func Handler(logs analyze.Logs) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch route := r.URL.Path; {
		case !sameOrigin(r):
			refuse(w, http.StatusForbidden, "bad-request", "only loopback, same-origin requests are served")
		case route == ledgerRoute+"query" || route == ledgerRoute+"export":
			serveLedger(w, r, logs)
		case route == "/" || route == "/report" || route == "/report.json":
			serveReport(w, logs, route == "/report.json")
		default:
			refuse(w, http.StatusNotFound, "method-not-found", "there is no such route")
		}
	})
}

// sameOrigin keeps out other sites' pages, also one whose name has been pointed at this machine.
func sameOrigin(r *http.Request) bool {
	if strings.EqualFold(r.Header.Get("Sec-Fetch-Site"), "cross-site") || !IsLoopback(r.Host) {
		return false
	}
	if _, sent := r.Header["Origin"]; !sent {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && (origin.Scheme == "http" || origin.Scheme == "https") && origin.User == nil && strings.EqualFold(origin.Host, r.Host)
}

// IsLoopback reports whether a host, with or without a port, is localhost or a loopback address.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type envelope[Data queried | exported] struct {
	OK    bool     `json:"ok"`
	Data  *Data    `json:"data,omitempty"`
	Error *failure `json:"error,omitempty"`
}

type queried struct {
	Since   int64          `json:"since"`
	Until   int64          `json:"until"`
	Offset  int64          `json:"offset"`
	Limit   int64          `json:"limit"`
	Total   int            `json:"total"`
	Records []*ledger.Run  `json:"records"`
	Summary ledger.Summary `json:"summary"`
}

type exported struct {
	Since   int64         `json:"since"`
	Until   int64         `json:"until"`
	Count   int           `json:"count"`
	Records []*ledger.Run `json:"records"`
}

func reply[Data queried | exported](w http.ResponseWriter, status int, body envelope[Data]) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	reply(w, status, envelope[queried]{Error: &failure{code, message}})
}

func serveLedger(w http.ResponseWriter, r *http.Request, logs analyze.Logs) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	var fields map[string]json.RawMessage
	if err != nil || len(bytes.TrimSpace(body)) > 0 && json.Unmarshal(body, &fields) != nil {
		refuse(w, http.StatusBadRequest, "bad-request", "the body must be a JSON object of at most 2 MiB")
		return
	}
	// As in the plugin, 0 or anything that is no number means the default.
	number := func(name string, otherwise int64) int64 {
		if n, err := strconv.ParseFloat(strings.Trim(string(fields[name]), `"`), 64); err == nil && (n >= 1 || n <= -1) {
			return int64(min(max(n, -1<<53), 1<<53))
		}
		return otherwise
	}
	now := time.Now()
	runs, _, err := ledger.Read(logs, now)
	if err != nil {
		refuse(w, http.StatusInternalServerError, "internal", err.Error())
		return
	}
	since, until := number("since", 0), number("until", now.UnixMilli()+1)
	runs = ledger.Between(runs, since, until)
	if strings.HasSuffix(r.URL.Path, "export") {
		reply(w, http.StatusOK, envelope[exported]{OK: true, Data: &exported{since, until, len(runs), runs}})
		return
	}
	offset, limit, total := max(number("offset", 0), 0), min(max(number("limit", defaultLimit), 1), maxLimit), int64(len(runs))
	page := runs[min(offset, total):min(offset+limit, total)]
	reply(w, http.StatusOK, envelope[queried]{OK: true, Data: &queried{since, until, offset, limit, len(runs), page, ledger.Summarize(runs)}})
}

func serveReport(w http.ResponseWriter, logs analyze.Logs, asJSON bool) {
	report, _, err := Build(logs, time.Now())
	switch {
	case err != nil:
		refuse(w, http.StatusInternalServerError, "internal", err.Error())
	case asJSON:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		_ = json.NewEncoder(w).Encode(report) // the client has gone
	default:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", pagePolicy+"; frame-ancestors 'none'")
		_ = report.WriteHTML(w)
	}
}

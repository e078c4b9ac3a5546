//go:build unix

package notify

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"rein/internal/paths"
)

func TestTheTimeLimitEndsAWholePipeline(t *testing.T) {
	dirs := paths.Dirs{Home: t.TempDir(), State: t.TempDir()}
	t.Setenv("HOME", dirs.Home)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = reader.Read(make([]byte, 1))
		cancel()
	}()
	err = Deliver(ctx, dirs, []string{"(echo; sleep 20; echo survived) | cat"}, nil, writer)
	_ = writer.Close()
	if rest, _ := io.ReadAll(reader); err == nil || len(rest) > 0 || !strings.Contains(LastFailure(dirs), "took too long") {
		t.Errorf("%v, printed %q, noted %q", err, rest, LastFailure(dirs))
	}
}

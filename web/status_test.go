package web

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheStatusLineMakesWayForOutput(t *testing.T) {
	var screen strings.Builder
	line := &status{terminal: &screen, started: time.Now()}
	a := &app{status: line, Console: Console{Out: erasing{line, &screen}, Err: erasing{line, &screen}}}
	a.workingWith(func() string { return " 3 MB" }, "Writing %s", "x.zip")
	line.draw()
	require.Contains(t, screen.String(), "s] Writing x.zip ... 3 MB")

	screen.Reset()
	require.NoError(t, a.report(nil, "Wrote it."))
	line.draw()
	require.Equal(t, "\r\x1b[KWrote it.\n", screen.String())
}

func TestWithoutATerminalEachStageIsOnePlainLine(t *testing.T) {
	var log strings.Builder
	a := &app{Console: Console{Err: &log}}
	defer a.watchTerminal()()
	a.workingWith(func() string { return " 3 MB" }, "Writing %s", "x.zip")
	require.Equal(t, "Writing x.zip ...\n", log.String())
}

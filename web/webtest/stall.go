package webtest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Stall starts a POST whose body never comes, and returns once a handler waits for it. The answer can be read.
func Stall(t testing.TB, siteURL, path string, header http.Header) io.Reader {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(siteURL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\nContent-Length: 100\r\n", path)
	fmt.Fprint(conn, "Content-Type: application/x-www-form-urlencoded\r\n")
	require.NoError(t, header.Write(conn))
	fmt.Fprint(conn, "\r\n")
	reader := bufio.NewReader(conn)
	answer, err := http.ReadResponse(reader, nil)
	require.NoError(t, err)
	require.NoError(t, answer.Body.Close())
	require.Equal(t, http.StatusContinue, answer.StatusCode)
	return reader
}

package server

import (
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheOldestQuietConnectionMakesRoom(t *testing.T) {
	t.Parallel()
	quiet := newQuietConnections(2)
	open := func() (near, far net.Conn) {
		near, far = net.Pipe()
		quiet.track(near, http.StateNew)
		return near, far
	}
	busy, busyPeer := open()
	quiet.track(busy, http.StateActive)
	_, oldestPeer := open()
	open()
	open()
	_, err := oldestPeer.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
	go func() { _, _ = busy.Write([]byte("x")) }()
	_, err = busyPeer.Read(make([]byte, 1))
	require.NoError(t, err)
}

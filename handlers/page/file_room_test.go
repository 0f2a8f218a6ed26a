package page_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/handlers/page"
)

func TestUploadsPastTheRoomAreRefusedUnread(t *testing.T) {
	entered := make(chan struct{}, 8)
	s := setup(t, func(router *page.Router) {
		router.Handle("/upload", access.ImportStatements, func(r *page.Request) error {
			entered <- struct{}{}
			_, err := io.Copy(io.Discard, r.Echo.Request().Body)
			return err
		}, http.MethodPost).Limit(256 << 20)
	})
	s.client.Transport = &http.Transport{ExpectContinueTimeout: time.Minute}
	body, sending := io.Pipe() // of no stated length, so it takes the whole room
	first, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/upload", body)
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		if response, err := s.client.Do(first); assert.NoError(t, err) {
			assert.NoError(t, response.Body.Close())
		}
	})
	<-entered

	large := strings.Repeat("x", 2<<20)
	refused := s.send(http.MethodPost, "/upload", large, "Expect", "100-continue")
	assert.Equal(t, http.StatusServiceUnavailable, refused.status)
	assert.Contains(t, refused.body, "busy with other files")
	assert.Empty(t, entered)
	assert.Equal(t, http.StatusOK, s.send(http.MethodPost, "/upload", "a small list").status)

	require.NoError(t, sending.Close())
	running.Wait()
	assert.Equal(t, http.StatusOK, s.send(http.MethodPost, "/upload", large).status)
}

func TestTwoFilesAreParsedAtOnce(t *testing.T) {
	entered, finish := make(chan struct{}, 3), make(chan struct{})
	s := setup(t, func(router *page.Router) {
		router.Handle("/preview", access.ImportStatements, func(*page.Request) error {
			entered <- struct{}{}
			<-finish
			return nil
		}, http.MethodGet).ReadsFile()
	})
	var running sync.WaitGroup
	for range 3 {
		running.Go(func() { assert.Equal(t, http.StatusOK, s.get("/preview").status) })
	}
	<-entered
	<-entered
	assert.Never(t, func() bool { return len(entered) > 0 }, 200*time.Millisecond, 10*time.Millisecond)
	close(finish)
	running.Wait()
}

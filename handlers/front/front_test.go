package front_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/handlers/front"
)

func TestASecondAnswerIsNeitherSentNorCounted(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "not now", http.StatusServiceUnavailable)
		w.WriteHeader(http.StatusOK)
		_, _ = io.WriteString(w, "<p>the page</p>")
	})
	var counted int
	answer := httptest.NewRecorder()
	unguarded := func(ctx context.Context) (context.Context, func()) { return ctx, func() {} }
	front.Front{Guard: unguarded, Log: slog.New(slog.DiscardHandler), Observe: func(_ string, status int, _ time.Duration) { counted = status }}.
		Before(mux).ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))

	assert.Equal(t, "not now\n", answer.Body.String())
	assert.Equal(t, http.StatusServiceUnavailable, counted)
}

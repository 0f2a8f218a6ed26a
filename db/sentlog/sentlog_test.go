package sentlog_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db/sentlog"
)

func TestATornLineOrAFailedCommitHidesNoSend(t *testing.T) {
	dir := t.TempDir()
	log := sentlog.In(dir)
	add := func(no int64, failure error) error {
		return log.Append(func(string) ([]sentlog.Entry, error) { return []sentlog.Entry{{Witness: "w", No: no}}, failure })
	}
	requireLast := func(no int64) {
		last, err := log.Last()
		require.NoError(t, err)
		require.Equal(t, no, last.No)
	}
	requireLast(0)
	require.NoError(t, add(1, nil))
	require.Error(t, add(2, errors.New("rolled back")))
	file, err := os.OpenFile(filepath.Join(dir, sentlog.FolderName, "log.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteString(`{"witness":"w","no":2`)
	require.NoError(t, errors.Join(err, file.Close()))
	requireLast(1)

	require.NoError(t, add(3, nil))
	requireLast(3)
	later, err := log.After(map[string]int64{"w": 1})
	require.NoError(t, err)
	require.Equal(t, []sentlog.Entry{{Witness: "w", No: 3}}, later)
}

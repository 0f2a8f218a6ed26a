package evidence_test

import (
	"bytes"
	"crypto/ed25519"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/evidence"
	"bursar/domain/ledger"
	"bursar/domain/seal"
)

func keyPair(seed byte) (ed25519.PublicKey, ed25519.PrivateKey) {
	private := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	public, _ := private.Public().(ed25519.PublicKey)
	return public, private
}

func mark(account ledger.AccountID, entries int64) ledger.Mark {
	return ledger.Mark{Account: account, Entries: entries, Head: seal.Of("test").Int(entries).Hash()}
}

func TestACheckpointOpensOnlyAsItWasSigned(t *testing.T) {
	public, private := keyPair(1)
	checkpoint := evidence.Checkpoint{Format: 1, No: 7, At: found, Accounts: []ledger.Mark{mark(1, 3)}}
	file, err := checkpoint.Sign(private)
	require.NoError(t, err)
	opened, err := evidence.OpenCheckpoint(file, public)
	require.NoError(t, err)
	assert.Equal(t, checkpoint, opened)

	other, _ := keyPair(2)
	_, err = evidence.OpenCheckpoint(file, other)
	require.ErrorContains(t, err, "signature")
	for _, changed := range [][]byte{bytes.Replace(file, []byte(`"no":7`), []byte(`"no":8`), 1), file[:len(file)-1], nil} {
		_, err = evidence.OpenCheckpoint(changed, public)
		require.ErrorContains(t, err, "signature")
	}

	file, err = evidence.Checkpoint{Format: evidence.CheckpointFormat + 1}.Sign(private)
	require.NoError(t, err)
	_, err = evidence.OpenCheckpoint(file, public)
	require.ErrorContains(t, err, "later release")
}

func TestACheckpointDoesNotPassForTheRecordOfAnArchive(t *testing.T) {
	public, private := keyPair(1)
	archived := evidence.Archived{First: 200, At: found, Trail: []evidence.AuditStretch{{Through: 9}}}
	file, err := archived.Sign(private)
	require.NoError(t, err)
	opened, err := evidence.OpenArchived(file, public)
	require.NoError(t, err)
	assert.Equal(t, archived, opened)

	file, err = evidence.Checkpoint{}.Sign(private)
	require.NoError(t, err)
	_, err = evidence.OpenArchived(bytes.Replace(file, []byte(`"checkpoint"`), []byte(`"archived"`), 1), public)
	require.ErrorContains(t, err, "signature")
}

func TestArchivedStretchesJoinUpToALimit(t *testing.T) {
	through := func(id int64) evidence.Archived {
		return evidence.Archived{Trail: []evidence.AuditStretch{{After: 10, Through: id}}}
	}
	assert.True(t, through(100_009).CanJoin(evidence.AuditStretch{}))
	assert.False(t, through(100_010).CanJoin(evidence.AuditStretch{}))
	assert.False(t, through(11).CanJoin(evidence.AuditStretch{Unsealed: []int64{12}}))
	assert.False(t, evidence.Archived{}.CanJoin(evidence.AuditStretch{}))
}

// A reader who starts at any full checkpoint knows every account's last mark.
func TestASeriesAddsUpToTheBooks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	books := map[ledger.AccountID]ledger.Mark{}
	var writer, reader evidence.CheckpointState
	for no := 1; no <= 450; no++ {
		changed := ledger.AccountID(1 + random.IntN(20))
		books[changed] = mark(changed, books[changed].Entries+1)
		// Some other account may be stopped, and so not among the sound ones.
		sound := slices.DeleteFunc(slices.Collect(maps.Values(books)), func(m ledger.Mark) bool {
			return m.Account != changed && int(m.Account) == no%20
		})
		next, news := writer.Next(found, sound, evidence.AuditStretch{})
		require.True(t, news)
		require.Equal(t, no, next.No)
		require.Equal(t, no == 1, next.Fresh)
		require.Equal(t, no == 1 || no == 200 || no == 400, next.Full)
		if no > 1 {
			require.Equal(t, seal.Content(strconv.Itoa(no-1)).Hash(), next.Previous)
		}
		if next.Full {
			reader = evidence.CheckpointState{}
		} else {
			require.Equal(t, []ledger.Mark{books[changed]}, next.Accounts)
		}
		writer.Apply(next, []byte(strconv.Itoa(no)))
		reader.Apply(next, nil)
		require.Equal(t, books, reader.Marks)
	}
}

func TestWhatIsWorthACheckpoint(t *testing.T) {
	var state evidence.CheckpointState
	state.Apply(evidence.Checkpoint{No: 4, Accounts: []ledger.Mark{mark(1, 3), mark(2, 1)}}, []byte("file"))
	restarted := mark(1, 3)
	restarted.Restarts++
	news := func(sound ledger.Mark, through int64) bool {
		_, news := state.Next(found, []ledger.Mark{sound}, evidence.AuditStretch{After: 5, Through: through})
		return news
	}
	assert.False(t, news(mark(1, 3), 5))
	assert.True(t, news(mark(1, 3), 6), "an audit record")
	assert.True(t, news(restarted, 5))

	next, _ := state.Afresh().Next(found, []ledger.Mark{mark(1, 2)}, evidence.AuditStretch{})
	assert.Equal(t, evidence.Checkpoint{Format: 1, No: 5, At: found, Previous: state.Hash, Fresh: true, Full: true, Accounts: []ledger.Mark{mark(1, 2)}}, next,
		"after a restore the series goes on, and knows nothing of the old books")
}

func TestAStretchShowsAnyChangeOfItsRecords(t *testing.T) {
	type record struct {
		id   int64
		text string
	}
	chain := func(records ...record) []byte {
		var stretch evidence.AuditStretch
		for _, r := range records {
			stretch.Add(r.id, seal.Of(r.text), true)
		}
		return stretch.Chain
	}
	a, b, c := record{1, "a"}, record{3, "b"}, record{4, "c"}
	whole := chain(a, b, c)
	assert.Equal(t, whole, chain(record{1, "a"}, record{3, "b"}, record{4, "c"}))
	for _, other := range [][]record{{a, c}, {b, c}, {a, b}, {b, a, c}, {a, {3, "x"}, c}, {a, {2, "b"}, c}} {
		assert.NotEqual(t, whole, chain(other...), other)
	}

	var broken evidence.AuditStretch
	for id := range int64(150) {
		broken.Add(id+1, seal.Of("a"), id == 0)
	}
	assert.Len(t, broken.Unsealed, 100)
	assert.Equal(t, int64(2), broken.Unsealed[0])
	assert.Equal(t, evidence.AuditStretch{After: 150, Through: 150, Last: seal.Of("a").Hash()}, broken.Next())
}

func TestBusyDaysBringAFullCheckpointSooner(t *testing.T) {
	var (
		state evidence.CheckpointState
		full  []int
	)
	books := make([]ledger.Mark, 3000)
	for day := range int64(12) {
		for i := range books {
			books[i] = mark(ledger.AccountID(i+1), day+1)
		}
		next, _ := state.Next(found, books, evidence.AuditStretch{})
		if state.Apply(next, nil); next.Full {
			full = append(full, next.No)
		}
	}
	assert.Equal(t, []int{1, 6, 11}, full)
}

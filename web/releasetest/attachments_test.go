package releasetest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/web/server"
	"bursar/web/webtest"
)

func TestADiscrepancysEarlierDocumentStillOpens(t *testing.T) {
	t.Parallel()
	ctx, f := t.Context(), fixtureOf(t, firstRelease)
	old, at := review.File{Name: "回单.doc", Content: []byte("\xd0\xcf\x11\xe0\x00")}, f.Made.Truncate(time.Second)
	site := f.restore(t, fmt.Sprintf(`
		insert into public.discrepancy_documents (discrepancy_id, name, sha256, added_by, added_at, content)
		select min(id), '%s', '%s', 'staff:clerk', '%s', '\x%x' from public.discrepancies where institution_id = %d`,
		old.Name, old.SHA256(), at.Format(time.RFC3339), old.Content, firstInstitution))
	subject := db.About("discrepancy", webtest.Value[int64](site, `select min(id) from discrepancies where institution_id = $1`, firstInstitution))
	clerk := access.Staff(firstInstitution, "clerk", access.Clerk)
	faults := func() []phrase.Message {
		found, err := db.Read(ctx, site.DB, clerk, func(tx *db.Tx) ([]phrase.Message, error) { return reviewdb.VerifyAttachments(ctx, tx) })
		require.NoError(t, err)
		return found
	}
	require.Len(t, faults(), 1, "with no seal, only the audit trail vouches for it")

	require.NoError(t, site.DB.At(at).Write(ctx, clerk, func(tx *db.Tx) error {
		tx.Audit(subject, "discrepancy.attached", phrase.Say("Attached {0}, with the SHA-256 {1}.", old.Name, old.SHA256()))
		attached, err := db.Only(reviewdb.Attachments(ctx, tx, subject))
		require.NoError(t, err)
		opened, err := server.Desk.Open(ctx, tx, attached.ID)
		require.Equal(t, old, opened)
		return err
	}))
	require.Empty(t, faults())
}

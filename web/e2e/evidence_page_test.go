package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/web/webtest"
)

func TestThePageShowsTheLatestVerification(t *testing.T) {
	s := evidenceStart(t)
	s.Serve()
	auditor := s.SignIn(access.Auditor)
	s.Await("the verification at the start", func() bool { return strings.Contains(auditor.Get("/evidence").Text(), "No fault found") })
	auditor.Get("/evidence").Expect("entries: 0 faults.")

	s.exec(`update transactions set memo = 'changed' where kind = 'purchase'`)
	s.sweep()
	auditor.Get("/evidence").Follow("Faults found").Expect("Broken seal")

	s.exec(`update audit_records set action = 'seals.verified' where subject = 'seals'`)
	auditor.Get("/evidence").Expect("Outcome Changed outside Bursar").In("zh").Expect("最近一次核验", "处问题")
}

func TestAFaultInAnAccountFailsOnlyItsOwnInstitution(t *testing.T) {
	s := evidenceStart(t)
	s.Write(access.Admin, func(tx *db.Tx) error {
		_, err := admindb.AddInstitution(t.Context(), tx, "T02", "示例二监狱")
		return err
	})
	s.exec(`delete from entries where account_id = ` + evidenceZhang)
	s.sweep()
	assert.Equal(t, "T01 seals.failed, T02 seals.verified", webtest.Value[string](s.Site, `
		select string_agg(i.code || ' ' || action, ', ' order by i.code) from audit_records join institutions i on i.id = institution_id where subject = 'seals'`))
}

func TestAnAuditorDownloadsACheckpointOfTheirOwnInstitutionOnly(t *testing.T) {
	s := evidenceStart(t)
	s.Serve()
	auditor := s.SignIn(access.Auditor)
	download := auditor.Get("/evidence").Follow("Download the latest checkpoint")
	signed, err := evidence.OpenCheckpoint([]byte(download.Body), s.folder().Key)
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(s.folder().Path, "*.json"))
	require.NoError(t, err)
	kept, err := os.ReadFile(files[signed.No-1])
	require.NoError(t, err)
	assert.Equal(t, string(kept), download.Body)
	assert.Equal(t, http.StatusForbidden, s.SignIn(access.Clerk).Get("/evidence/checkpoint").Status)

	s.Write(access.Admin, func(tx *db.Tx) error {
		_, err := admindb.AddInstitution(t.Context(), tx, "T02", "示例二监狱")
		return err
	})
	assert.NotContains(t, auditor.Get("/evidence").Expect("ask the administrator").Text(), "Download the latest")
	assert.Equal(t, http.StatusUnprocessableEntity, auditor.Get("/evidence/checkpoint").Status)
}

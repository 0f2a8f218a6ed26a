package page_test

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/ui"
)

// chargeForm records a charge, and only then refuses one over 100.00.
func chargeForm(router *page.Router) {
	router.Form("/charge", access.Purchase, func(_ context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
		var (
			amount money.Amount
			memo   string
		)
		return page.Form{
			Heading:  ui.Heading{Title: "Charge"},
			Fields:   ui.Fields{ui.MoneyField("amount", "Amount", &amount), ui.TextField("memo", "Memo", &memo).Optional()},
			Confirm:  true,
			Rehearse: r.Query("rehearse") != "",
			Run: func(string) (page.Done, error) {
				tx.Audit("test", "charged", phrase.Literal(memo))
				if amount > 100*money.Yuan {
					return page.Done{}, fault.Invalid("insufficient_funds", "There is not enough.").On("amount")
				}
				return page.Success("/charge", "{0} charged.", amount).Link("See it", "/charges/1"), nil
			},
		}, nil
	})
}

func TestFormIsConfirmedAndThenRunsOnce(t *testing.T) {
	s := setup(t, chargeForm)
	summary := s.post("/charge", "_key", "k", "amount", "８０", "memo", "")
	assert.Contains(t, summary.body, "Check before you confirm")
	assert.Contains(t, summary.body, ">80.00<")
	assert.Contains(t, s.post("/charge", "_key", "k", "_step", "change", "amount", "80").body, `value="80" id="field-amount"`)
	assert.Zero(t, s.audited("charged"))

	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() {
			assert.Equal(t, http.StatusSeeOther, s.post("/charge", "_key", "k", "_step", "confirm", "amount", "80").status)
		})
	}
	clicks.Wait()
	assert.Equal(t, 1, s.audited("charged"))
	result := s.get("/charge")
	assert.Contains(t, result.body, "80.00 charged.")
	assert.Equal(t, "/charges/1", result.link("See it"))
	assert.NotContains(t, s.get("/charge").body, "80.00 charged.")

	assert.Equal(t, http.StatusConflict, s.post("/charge", "_key", "k", "_step", "confirm", "amount", "81").status)
	assert.Equal(t, http.StatusUnprocessableEntity, s.post("/charge", "_step", "confirm", "amount", "81").status)
	assert.Equal(t, 1, s.audited("charged"))
}

func TestRefusedFormKeepsWhatWasTypedAndItsKey(t *testing.T) {
	s := setup(t, chargeForm)
	for amount, why := range map[string]string{"1.005": "more than two decimals", "500": "There is not enough.", "": "must be filled in"} {
		refused := s.post("/charge", "_key", "k", "_step", "confirm", "amount", amount, "memo", `<b>"soap"`)
		assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
		assert.Regexp(t, `href="#field-amount">Amount: [^<]*`+why, refused.body)
		assert.Contains(t, refused.body, `value="`+amount+`" id="field-amount"`)
		assert.Contains(t, refused.body, `value="&lt;b&gt;&#34;soap&#34;"`)
	}
	assert.Zero(t, s.audited("charged"))
	assert.Equal(t, http.StatusSeeOther, s.post("/charge", "_key", "k", "_step", "confirm", "amount", "5").status)
}

func TestRehearsalRefusesEarlyAndLeavesNothing(t *testing.T) {
	s := setup(t, chargeForm)
	assert.Contains(t, s.post("/charge?rehearse=1", "_key", "k", "amount", "500").body, "There is not enough.")
	assert.Contains(t, s.post("/charge?rehearse=1", "_key", "k", "amount", "5").body, "Check before you confirm")
	assert.Zero(t, s.audited("charged"))
}

func TestExpiredSessionKeepsWhatWasTyped(t *testing.T) {
	s := setup(t, chargeForm)
	s.exec(`update sessions set expiry = now() - interval '1 minute'`)
	assert.Equal(t, http.StatusUnauthorized, s.get("/charge", "HX-Request", "true").status)

	login := s.post("/charge", "_key", "k", "_step", "confirm", "amount", "80", "memo", "soap").header.Get("Location")
	assert.Contains(t, s.get(login).body, "Your sign-in has expired.")
	form := s.get(s.signIn(login).header.Get("Location"))
	assert.Contains(t, form.body, `value="soap"`)
	assert.Contains(t, form.body, `name="_key" value="k"`)
	assert.Zero(t, s.audited("charged"))
}

func TestUploadArrivesWithinItsLimit(t *testing.T) {
	s := setup(t, func(router *page.Router) {
		router.Form("/upload", access.ImportStatements, func(context.Context, *db.Tx, *page.Request) (page.Form, error) {
			var file ui.Upload
			return page.Form{
				Fields: ui.Fields{ui.FileField("file", "File", &file)},
				Run: func(string) (page.Done, error) {
					return page.Success("/upload", "{0} has {1}.", file.Name, len(file.Data)), nil
				},
			}, nil
		}).Limit(2 << 20)
	})
	upload := func(content string) int {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		require.NoError(t, form.WriteField("_key", "k"))
		file, err := form.CreateFormFile("file", "对账单.csv")
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
		require.NoError(t, form.Close())
		return s.send(http.MethodPost, "/upload", body.String(), "Content-Type", form.FormDataContentType()).status
	}
	assert.Contains(t, s.post("/upload", "_key", "k").body, "Choose a file.")
	assert.Equal(t, http.StatusRequestEntityTooLarge, upload(strings.Repeat("x", 3<<20)))
	assert.Equal(t, http.StatusSeeOther, upload(strings.Repeat("x", 2<<20)), "the limit is the file's, not the form's")
	assert.Contains(t, s.get("/upload").body, "对账单.csv has 2097152.")
	assert.Equal(t, http.StatusConflict, upload("another file under the same key"))
}

package releasetest_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/daydb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/web/demo"
	"bursar/web/server"
	"bursar/web/webtest"
)

const (
	firstRelease     = "0.1.0"
	firstInstitution = 1
	activePrisoner   = `a.kind = 'prisoner' and a.status = 'active' and a.owed = 0 order by a.id limit 1`
)

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		t.Helper()
		now, last := migrationSums(t), slices.Max(slices.Collect(maps.Keys(f.Migrations)))
		maps.DeleteFunc(now, func(name, _ string) bool { return name > last })
		assert.Equal(t, f.Migrations, now, "a released migration never changes: add a file after the last")
	})
}

func TestAReleasedSiteOpensAndVerifies(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		t.Helper()
		ctx, site := t.Context(), f.restore(t)
		var report struct {
			Accounts, Checkpoints int
			ClosedDays            int `json:"closed_days"`
		}
		require.NoError(t, json.Unmarshal([]byte(site.MustRun("verify", "--json")), &report))
		assert.Len(t, f.Balances, report.Accounts)
		assert.Positive(t, report.Checkpoints)
		assert.Positive(t, report.ClosedDays)
		site.MustRun("verify", "--public-key", strings.TrimSpace(site.MustRun("keys", "public")))

		balances := map[string]ledger.Balances{}
		require.NoError(t, admindb.EachInstitution(ctx, site.DB, func(institution admindb.Institution) error {
			return site.DB.Read(ctx, access.Operator(institution.ID), func(tx *db.Tx) error {
				accounts, err := ledgerdb.AccountsWhere(ctx, tx, `true`)
				for _, account := range accounts {
					balances[institution.Code+" "+account.Number] = account.Balances
				}
				return err
			})
		}))
		assert.Equal(t, f.Balances, balances)
		if f.Vouchers != nil {
			assert.Equal(t, f.Vouchers, numberedVouchers(t, site.DB))
		}

		_, err := admindb.SignIn(ctx, site.DB, admindb.Credentials{Login: "clerk", Password: demo.Password}, "127.0.0.1")
		require.NoError(t, err)
	})
}

func TestAReleasedSiteGoesOnWorking(t *testing.T) {
	eachRelease(t, func(t *testing.T, f fixture) {
		t.Helper()
		ctx, site := t.Context(), f.restore(t)
		site.Write(access.Clerk, func(tx *db.Tx) error {
			before, err := db.Only(ledgerdb.AccountsWhere(ctx, tx, activePrisoner))
			require.NoError(t, err)
			_, err = ledgerdb.PostOne(ctx, tx, ledger.Credit{ID: tx.CallerID("on top"), Kind: ledger.KindCash, Account: before.ID, Amount: money.Yuan, Unbanked: true})
			require.NoError(t, err)
			after, err := ledgerdb.Account(ctx, tx, before.ID)
			assert.Equal(t, before.Book+money.Yuan, after.Book)
			return err
		})
		require.Positive(t, decideAll(t, site))

		site.DB = site.DB.At(f.Made.AddDate(0, 0, 1))
		var asked review.Review
		site.Write(access.Clerk, func(tx *db.Tx) (err error) {
			asked, err = daydb.RequestClose(ctx, tx, "close", tx.Day-1, "")
			return err
		})
		site.Write(access.Supervisor, func(tx *db.Tx) error {
			_, err := server.Desk.Approve(ctx, tx, asked.ID, "")
			return err
		})
		require.NoError(t, evidencedb.TakeCheckpoint(ctx, site.DB, evidencedb.FolderIn(site.Env["BURSAR_DATA"], site.DB.Keys)))
		site.MustRun("verify")
	})
}

// decideAll approves the requests that were left waiting, and rejects any that a rule now refuses.
func decideAll(t *testing.T, site *webtest.Site) (approved int) {
	t.Helper()
	ctx, supervisor := t.Context(), access.Staff(firstInstitution, "second", access.Supervisor)
	waiting, err := db.Read(ctx, site.DB, supervisor, func(tx *db.Tx) ([]review.Review, error) {
		return reviewdb.Where(ctx, tx, `state = 'pending' order by no`)
	})
	require.NoError(t, err)
	for _, asked := range waiting {
		signers := []access.Actor{supervisor}
		if len(asked.Steps) > 0 {
			signers = db.Map(asked.Steps[len(asked.Signatures):], demoLogin)
		}
		for _, signer := range signers {
			decided, err := db.Write(ctx, site.DB, signer, func(tx *db.Tx) (review.Review, error) {
				documents, err := reviewdb.AttachmentsByReview(ctx, tx, asked.ID)
				require.NoError(t, err)
				return server.Desk.ApproveAsShown(ctx, tx, asked.ID, "", reviewdb.Shown{Documents: len(documents[asked.ID])})
			})
			if refusal, ok := fault.As(err); ok && refusal.Code != "broken_seal" {
				t.Logf("rejecting a request of the kind %s: %s", asked.Kind, refusal.Code)
				decided, err = db.Write(ctx, site.DB, signer, func(tx *db.Tx) (review.Review, error) {
					return server.Desk.Reject(ctx, tx, asked.ID, refusal.Code)
				})
			}
			require.NoError(t, err, asked.Title)
			if decided.State == review.Rejected {
				break
			}
			if decided.State == review.Approved {
				approved++
			}
		}
	}
	assert.Zero(t, webtest.Value[int](site, `select count(*) from reviews where state = 'pending' and id = any($1)`,
		db.Map(waiting, func(asked review.Review) ref.ID { return asked.ID })))
	return approved
}

func demoLogin(role access.Role) access.Actor {
	return (&demo.Prison{Institution: firstInstitution}).Staff(role)
}

func TestEachEditOfAReleasedSiteIsNamed(t *testing.T) {
	type edit struct{ table, change, named string }
	inFirst := []edit{
		{"accounts", `wing = 'elsewhere'`, "seal on the account"},
		{"api_clients", `rate_limit = rate_limit + 1`, "API client"},
		{"balance_readings", `balance = 1`, "The balance read at"},
		{"bank_accounts", `opening_balance = opening_balance + 1`, "Bank account"},
		{"batches", `good_total = good_total + 1`, "Batch"},
		{"bill_exchanges", `api_key_env = 'ANOTHER_SECRET'`, "The link to the bill exchange"},
		{"bill_holders", `name = 'another'`, "Holder"},
		{"bill_messages", `body = body || ' '::bytea`, "Bill message"},
		{"bill_requests", `interest = interest + 1`, "Bill request"},
		{"bill_trades", `owing = not owing`, "Trade"},
		{"bills", `matures_on = matures_on + 1`, "range"},
		{"channels", `settings = settings || ' '`, "Channel"},
		{"court_orders", `to_account = '6200000000'`, "Court order"},
		{"discrepancies", `unbooked = unbooked + 1`, "Discrepancy"},
		{"grades", `grade = 'lenient'`, "The grade from"},
		{"line_rules", `up_to = up_to + 1`, "The fee or interest rule"},
		{"payout_files", `total = total + 1`, "Payout file"},
		{"receipts", `amount = amount + 1`, "Expected receipt"},
		{"registered_payers", `name = name || 'x'`, "Registered payer"},
		{"settlements", `content = content || ' '`, "Settlement"},
		{"statements", `closing = 1`, "The statement from"},
		{"sub_accounts", `number = number || '1'`, "Sub-account"},
		{"suspense_credits", `amount = amount + 1`, "The credit in suspense"},
	}
	inLater := []edit{
		{"applications", `content = content || ' '`, "Application"},
		{"attachments", `content = content || ' '::bytea`, "The document"},
		{"cash_moves", `at = at + interval '1 hour'`, "A line of the cash book"},
		{"closed_terms", `sheet = sheet || ' '`, "The sheet of"},
		{"group_transfers", `content = content || ' '`, "Group transfer"},
		{"payout_lists", `content = content || ' '`, "Payout list"},
		{"standing_orders", `content = content || ' '`, "Standing order"},
	}
	eachRelease(t, func(t *testing.T, f fixture) {
		t.Helper()
		site, edits := f.restore(t), inFirst
		if filepath.Base(f.dir) != firstRelease {
			edits = slices.Concat(inFirst, inLater)
		}
		exec := func(sql string) {
			changed, err := site.DB.Pool.Exec(t.Context(), sql)
			require.NoError(t, err)
			assert.Positive(t, changed.RowsAffected(), sql)
		}
		for _, edit := range edits {
			_, err := site.DB.Pool.Exec(t.Context(), `alter table `+edit.table+` disable trigger user`)
			require.NoError(t, err)
			exec(`update ` + edit.table + ` set ` + edit.change)
		}
		exec(`update discrepancies set closed_at = now() where id = (select min(id) from discrepancies where closed_at is null)`)

		result := site.Run("verify")
		require.Equal(t, 1, result.Status, result.Err)
		for _, edit := range edits {
			assert.Regexp(t, edit.named+`.* (was changed outside Bursar|is broken)`, result.Out, edit.table)
		}
		assert.Contains(t, result.Out, "was closed or removed outside Bursar")
		assert.Equal(t, "broken_seal", fault.Code(site.DB.Write(t.Context(), access.System(firstInstitution), func(tx *db.Tx) error {
			_, err := ledgerdb.LockBankAccount(t.Context(), tx, webtest.Value[ledger.BankAccountID](site, `select min(id) from bank_accounts`))
			return err
		})))
	})
}

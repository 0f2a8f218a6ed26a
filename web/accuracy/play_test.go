package accuracy

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/web/server"
)

// prison is the books in which a story is played. Nobody in it decides on a line.
type prison struct {
	*dbtest.Books
	t        *testing.T
	now      time.Time
	channel  payout.Channel
	accounts map[string]ledger.AccountID
	payroll  ledger.AccountID
	files    map[*File]ref.ID
	results  map[*File]ref.ID
}

func play(t *testing.T, story Story) *prison {
	p := open(t, story)
	for _, step := range story.Steps {
		p.now = step.At
		if _, evening := step.Event.(Evening); evening {
			// At a site autovacuum does this, but a story is over before it would.
			_, err := p.DB.Pool.Exec(t.Context(), `set local default_statistics_target = 10; analyze`)
			require.NoError(t, err)
			_, err = reconciledb.Run(t.Context(), p.DB, p.System, p.Bank.ID)
			require.NoError(t, err)
			continue
		}
		actor := p.Clerk
		if _, review := step.Event.(Release); review {
			actor = p.Supervisor
		}
		err := p.DB.Write(t.Context(), actor, func(tx *db.Tx) error { return p.do(tx, step.Event) })
		require.NoError(t, err, "%T at %s", step.Event, step.At)
	}
	return p
}

func open(t *testing.T, story Story) *prison {
	p := &prison{
		Books: dbtest.NewBooks(t), t: t, now: FirstDay, channel: payout.Channel{Code: "portal", Kind: payout.ByFile, Settings: payout.DefaultSettings(payout.ByFile)},
		accounts: map[string]ledger.AccountID{}, files: map[*File]ref.ID{}, results: map[*File]ref.ID{},
	}
	p.DB.Clock = func() time.Time { return p.now }
	p.Do(p.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(t.Context(), tx, p.channel)
		return err
	})
	p.Bank = p.AddBank(ledger.BankAccount{Number: BankAccount, Bank: "CCB", Kind: ledger.Pooled, Channel: p.channel.Code},
		db.Map(story.Prisoners, func(one *Prisoner) ledgerdb.NewAccount {
			return ledgerdb.NewAccount{Number: one.Number, Name: one.Name, Personal: money.Amount(OpeningBalance)}
		})...)
	for _, account := range p.prisoners() {
		p.accounts[account.Number] = account.ID
	}
	p.payroll = p.House(ledger.Payroll).ID
	return p
}

func (p *prison) prisoners() []ledger.Account {
	return dbtest.Get(p.Books, func(tx *db.Tx) ([]ledger.Account, error) {
		return ledgerdb.AccountsWhere(p.t.Context(), tx, `a.kind = 'prisoner'`)
	})
}

func (p *prison) do(tx *db.Tx, event Event) (err error) {
	ctx := p.t.Context()
	switch e := event.(type) {
	case Rule:
		rule := match.Rule{Kind: ledger.KindFee, Words: e.Words, UpTo: money.Amount(e.UpTo)}
		if e.Interest {
			rule.Kind = ledger.KindInterest
		}
		err = reconciledb.AddLineRule(ctx, tx, rule)
	case Registration:
		err = reconciledb.AddPayer(ctx, tx, match.Payer{Account: p.accounts[e.Prisoner.Number], Name: e.Payer.Name, Number: e.Payer.Account})
	case SubAccountGrant:
		err = reconciledb.AddSubAccount(ctx, tx, reconciledb.SubAccountGrant{Account: e.Prisoner.Number, Number: e.Prisoner.SubAccount})
	case *Receipt:
		terms := ledger.ReceiptTerms{
			ID: ref.ID(e.ID), Account: p.payroll, Amount: money.Amount(e.Amount), Payer: e.Payer, PayerAccount: e.PayerAccount, Reference: e.Reference,
		}
		if e.For != nil {
			terms.Account = p.accounts[e.For.Number]
		}
		_, err = statementdb.ExpectReceipt(ctx, tx, terms)
	case *Sheet:
		err = p.bankCash(tx, e)
	case Sending:
		err = each(e.Payouts, func(one *Payout) error { return p.send(tx, one) })
	case Outcomes:
		err = each(e.Payouts, func(one *Payout) error { return p.end(tx, one) })
	case Export:
		err = p.export(tx, e.File)
	case Result:
		err = p.applyResult(tx, e)
	case Release:
		err = p.release(tx, e.File)
	case Statement:
		_, err = reconciledb.ImportFile(ctx, tx, p.Bank.ID, "statement."+string(e.Format), e.Bytes(), bankfile.Options{})
	case Pull:
		lines := db.Map(e.Lines, func(l *Line) payout.Line {
			return payout.Line{Fingerprint: l.Fingerprint, Amount: money.Amount(l.Amount), BookedAt: l.At, Bank: orNothing(l.Account != "", payeeBank), Account: l.Account}
		})
		slices.Reverse(lines)
		_, err = reconciledb.ImportPull(ctx, tx, p.Bank.ID, lines)
	default:
		p.t.Fatalf("nobody plays a %T", event)
	}
	return err
}

func each[T any](all []T, do func(T) error) error {
	for _, one := range all {
		if err := do(one); err != nil {
			return err
		}
	}
	return nil
}

const payeeBank = "ICBC"

func (p *prison) create(tx *db.Tx, one *Payout) (payout.Payout, error) {
	created, _, err := payoutdb.Create(p.t.Context(), tx, payoutdb.Request{
		ID: ref.ID(one.ID), Account: p.accounts[one.From.Number], Amount: money.Amount(one.Amount), Approved: true,
		Payee: payout.Payee{Bank: payeeBank, Account: one.Payee.Account, Name: one.Payee.Name},
	})
	return created, err
}

func (p *prison) send(tx *db.Tx, one *Payout) error {
	created, err := p.create(tx, one)
	if err != nil {
		return err
	}
	created.Suspect = false // as if two people had accepted any equal debit
	if err := payoutdb.BeginAttempt(p.t.Context(), tx, &created); err != nil {
		return err
	}
	return payoutdb.RecordSend(p.t.Context(), tx, &created, p.channel)
}

func (p *prison) end(tx *db.Tx, one *Payout) error {
	sent, err := payoutdb.Lock(p.t.Context(), tx, ref.ID(one.ID))
	if err != nil || !sent.State.InTransit() {
		return err
	}
	if one.SaidPaid {
		return payoutdb.Succeed(p.t.Context(), tx, &sent, phrase.Literal("paid"))
	}
	return payoutdb.MarkUnknown(p.t.Context(), tx, &sent, phrase.Literal("no answer"))
}

func (p *prison) export(tx *db.Tx, file *File) error {
	ctx := p.t.Context()
	for _, one := range file.Payouts {
		if _, err := p.create(tx, one); err != nil {
			return err
		}
	}
	_, id, err := payoutdb.ExportQueue(ctx, tx, p.Bank)
	if err != nil {
		return err
	}
	exported, err := payoutdb.ExportFile(ctx, tx, p.Bank.ID, id)
	if err != nil {
		return err
	}
	require.Len(p.t, file.Payouts, exported.Count)
	file.Number, p.files[file] = exported.Number(), id
	_, err = payoutdb.DownloadFile(ctx, tx, id)
	return err
}

func (p *prison) applyResult(tx *db.Tx, result Result) error {
	id := dbtest.NewID()
	p.results[result.File] = id
	if err := payoutdb.UploadResult(p.t.Context(), tx, id, p.files[result.File], "result.csv", result.Bytes(), table.Options{}); err != nil {
		return err
	}
	_, err := payoutdb.ApplyResult(p.t.Context(), tx, id)
	return err
}

func (p *prison) release(tx *db.Tx, file *File) error {
	pending, err := reviewdb.Where(p.t.Context(), tx, `state = 'pending' and subject = $2`, payoutdb.AboutResult(p.results[file]))
	if err != nil || len(pending) == 0 {
		return err
	}
	_, err = server.Desk.Approve(p.t.Context(), tx, pending[0].ID, "")
	return err
}

func (p *prison) bankCash(tx *db.Tx, sheet *Sheet) error {
	var id ref.ID
	for _, one := range sheet.Cash {
		taken, err := prisonerdb.TakeCash(p.t.Context(), tx, dbtest.NewID().String(), prisonerdb.CashDeposit{Account: one.For.Number, Amount: money.Amount(one.Amount), Payer: one.Payer})
		if err != nil {
			return err
		}
		id, sheet.ID = taken.Batch, taken.Batch.String()
	}
	return prisonerdb.BankCash(p.t.Context(), tx, id, prisoner.Banking{Day: tx.Day, Counted: money.Amount(sheet.Total), Slip: sheet.Slip})
}

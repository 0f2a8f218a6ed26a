package demo

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/site"
	"bursar/handlers/api"
	"bursar/web/apiclient"
	"bursar/web/server"
)

// TillID is the demo's API client.
const TillID = "till"

// TillKey signs its requests. It is as public as the demo's passwords.
var TillKey = ed25519.NewKeyFromSeed([]byte("the sample prison's canteen till"))

// annexe is a wing whose bank has no Farm link, and whose canteen has a till of its own.
type annexe struct {
	*Prison
	bank     ledger.BankAccount
	accounts []ledger.Account
	file     ref.ID
}

func channels(p *Prison) {
	a := &annexe{Prison: p}
	a.moveIn()
	p.Do(p.Opened(), access.Admin, addTill)
	p.Scene(p.Ago(2, 9, 10), func(ctx context.Context, books *db.DB) error { return a.order(ctx, books, "first", 0, 4) })
	p.Do(p.Ago(2, 10, 30), access.Clerk, a.export)
	p.Do(p.Ago(1, 9, 20), access.Clerk, a.applyResult)
	p.Do(p.Ago(1, 9, 30), access.Clerk, a.importStatement)
	p.Scene(p.Ago(1, 11, 0), a.sell)
	p.Scene(p.Ago(0, 8, 40), func(ctx context.Context, books *db.DB) error { return a.order(ctx, books, "second", 4, 6) })
}

func addTill(ctx context.Context, tx *db.Tx) error {
	return admindb.AddClient(ctx, tx, site.Client{
		ID: TillID, PublicKey: TillKey.Public().(ed25519.PublicKey), May: []access.Scope{"read", "purchases", "payouts"},
	})
}

// order has some of the prisoners send money home, and a supervisor approve it.
func (a *annexe) order(ctx context.Context, books *db.DB, round string, from, to int) error {
	for i := from; i < to; i++ {
		created, err := db.Write(ctx, books, a.Staff(access.Clerk), func(tx *db.Tx) (payout.Payout, error) {
			created, _, err := payoutdb.Create(ctx, tx, payoutdb.Request{
				ID: tx.CallerID(fmt.Sprint("annexe ", round, i)), Account: a.accounts[i].ID, Amount: money.Amount(200+50*i) * money.Yuan,
				Payee:   payout.Payee{Bank: "示例银行", Account: fmt.Sprint("620000000000070000", i), Name: a.accounts[i].Name + "家属"},
				Details: ledger.Details{Memo: "家用"},
			})
			return created, err
		})
		if err == nil && !created.Approved {
			err = books.Write(ctx, a.Staff(access.Supervisor), func(tx *db.Tx) error { return approvePayout(ctx, tx, created.ID) })
		}
		if err == nil && created.Suspect {
			err = books.Write(ctx, a.Staff(access.Clerk), func(tx *db.Tx) error { return a.vouch(ctx, tx, created.ID) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// vouch has two people say that the old system did not pay a payout, since no statement covers the switch yet.
func (a *annexe) vouch(ctx context.Context, tx *db.Tx, id ref.ID) error {
	asked, err := payoutdb.AskToAccept(ctx, tx, "vouch "+id.String(), id, "已核对旧系统，未付此款")
	if err != nil {
		return err
	}
	supervisor, err := tx.As(ctx, a.Staff(access.Supervisor))
	if err == nil {
		_, err = server.Desk.Approve(ctx, supervisor, asked.ID, "")
	}
	return err
}

func (a *annexe) export(ctx context.Context, tx *db.Tx) (err error) {
	if _, a.file, err = payoutdb.ExportQueue(ctx, tx, a.bank); err != nil {
		return err
	}
	if _, err = payoutdb.ExportFile(ctx, tx, a.bank.ID, a.file); err == nil {
		_, err = payoutdb.DownloadFile(ctx, tx, a.file)
	}
	return err
}

// applyResult has the bank pay all but one, whose failure is left for the supervisor.
func (a *annexe) applyResult(ctx context.Context, tx *db.Tx) error {
	file, err := payoutdb.GetFile(ctx, tx, a.file)
	if err != nil {
		return err
	}
	var result strings.Builder
	result.WriteString("收款账号,金额,用途,交易状态,失败原因\n")
	for _, line := range file.Lines {
		status := "交易成功,"
		if line.Position == file.Count {
			status = "交易失败,账号与户名不符"
		}
		fmt.Fprintf(&result, "%s,%s,%s,%s\n", line.Payee.Account, line.Amount, payout.Reference(line.ID), status)
	}
	id := tx.CallerID("annexe result")
	if err = payoutdb.UploadResult(ctx, tx, id, file.ID, "批量转账结果.csv", []byte(result.String()), table.Options{}); err == nil {
		_, err = payoutdb.ApplyResult(ctx, tx, id)
	}
	return err
}

func (a *annexe) importStatement(ctx context.Context, tx *db.Tx) error {
	file, err := payoutdb.GetFile(ctx, tx, a.file)
	if err != nil {
		return err
	}
	var statement strings.Builder
	statement.WriteString("交易日期,流水号,对方户名,对方账号,借方发生额,贷方发生额,余额,摘要\n")
	balance := a.bank.OpeningBalance
	for _, line := range file.Lines[:file.Count-1] {
		balance -= line.Amount
		fmt.Fprintf(&statement, "%s,B700%d,%s,%s,%s,,%s,%s\n",
			file.Day, line.Position, line.Payee.Name, line.Payee.Account, line.Amount, balance, payout.Reference(line.ID))
	}
	_, err = reconciledb.ImportFile(ctx, tx, a.bank.ID, "示例银行明细.csv", []byte(statement.String()), bankfile.Options{})
	return err
}

// sell rings up purchases as a till does: signed, over HTTP.
func (a *annexe) sell(ctx context.Context, books *db.DB) error {
	server := httptest.NewServer(api.New(books, slog.Default()))
	defer server.Close()
	till := apiclient.Client{URL: server.URL, ID: TillID, Key: TillKey, HTTP: server.Client(), Now: books.Clock}
	for i, account := range a.accounts {
		order := apiclient.Order{Account: account.Number, Amount: money.Amount(1250 + 380*i).String(), Memo: "日用品"}
		if _, err := till.Purchase(ctx, fmt.Sprint("receipt-", i+1), order); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/web/server"
)

const (
	wageLines      = 10_000
	statementLines = 100_000
)

// wages times the job that posts approved batches. A batch names a prisoner once,
// so 10,000 lines on 5,000 accounts are two.
func wages(ctx context.Context, b *bench) (round, error) {
	s, err := b.newSite(ctx, 1)
	if err != nil {
		return nil, err
	}
	var paid int64
	return func(ctx context.Context) (measured, error) {
		var spent time.Duration
		for range wageLines / accounts {
			id, err := s.approvedWages(ctx)
			if err != nil {
				return measured{}, err
			}
			start := time.Now()
			if err := s.DB.Write(ctx, s.supervisor, func(tx *db.Tx) error { return prisonerdb.RunBatch(ctx, tx, id) }); err != nil {
				return measured{}, err
			}
			spent += time.Since(start)
		}
		paid += wageLines
		return measured{perSecond: wageLines / spent.Seconds()}, s.expect(ctx, paid, `select count(*) from transactions where kind = 'wage'`)
	}, nil
}

func (s *installed) approvedWages(ctx context.Context) (ref.ID, error) {
	file := prisonerdb.BatchFile{BatchTerms: prisoner.BatchTerms{Kind: prisoner.Wages, Title: rand.Text()}, Name: "wages.csv", Data: []byte("编号,金额\n")}
	for i := range accounts {
		wage := 100*money.Yuan + money.Amount(i)
		file.Data = fmt.Appendf(file.Data, "%s,%s\n", prisonerNumber(i), wage)
		file.Control.Count, file.Control.Total = file.Control.Count+1, file.Control.Total+wage
	}
	var uploaded prisoner.Batch
	asked, err := db.Write(ctx, s.DB, s.clerk, func(tx *db.Tx) (none review.Review, err error) {
		payroll, err := ledgerdb.AccountByNumber(ctx, tx, bankAccount(0)+"-"+string(ledger.Payroll))
		if err != nil {
			return none, err
		}
		funding := ledger.Credit{ID: tx.CallerID(rand.Text()), Kind: ledger.KindReceipt, Account: payroll.ID, Amount: file.Control.Total}
		if _, err := ledgerdb.PostOne(ctx, tx, funding); err != nil {
			return none, err
		}
		// Each list is for a month of its own, or its rows would be left out as paid.
		before, err := db.Value[int](ctx, tx, `select count(*) from batches`)
		if err != nil {
			return none, err
		}
		file.Period = tx.Day.MonthStart().AddMonths(-before)
		if uploaded, err = prisonerdb.UploadBatch(ctx, tx, rand.Text(), file); err != nil {
			return none, err
		}
		return prisonerdb.SubmitBatch(ctx, tx, rand.Text(), prisonerdb.SeenBatch{ID: uploaded.ID, Version: uploaded.Version})
	})
	if err != nil {
		return ref.ID{}, err
	}
	return uploaded.ID, s.DB.Write(ctx, s.supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, asked.ID, "")
		return err
	})
}

// statementFile times the import command, each round on new books. One deposit in fifty has no number.
func statementFile(_ context.Context, b *bench) (round, error) {
	file := bytes.NewBufferString("交易日期,流水号,对方户名,对方账号,交易金额,余额,摘要\n")
	balance := accounts * 100_000 * money.Yuan
	for i := range statementLines {
		amount, memo := money.Amount(1+i%5)*100*money.Yuan, prisonerNumber(i*7)+" 生活费"
		if balance += amount; i%50 == 0 {
			memo = "生活费"
		}
		day := calendar.Date(2020, time.February, 1+i*29/statementLines)
		fmt.Fprintf(file, "%s,S%09d,示例汇款人%d,62%014d,%s,%s,%s\n", day, i+1, i%9973, i%9973, amount, balance, memo)
	}
	path := filepath.Join(b.dir, "statement.csv")
	return func(ctx context.Context) (measured, error) {
		s, err := b.newSite(ctx, 1)
		if err != nil {
			return measured{}, err
		}
		result, err := s.timed(ctx, statementLines, "statement", "import", path, "--bank-account", bankAccount(0))
		if err != nil {
			return result, err
		}
		return result, s.expect(ctx, statementLines, `select count(*) from transactions where kind = 'deposit'`)
	}, os.WriteFile(path, file.Bytes(), 0o600)
}

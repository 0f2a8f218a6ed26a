package main

import (
	"context"
	"fmt"
	"io"

	"bursar/db"
)

const storageDays = 20

type tableSize struct {
	Name          string
	Rows, Indexes int64
}

func (p *prison) sizes(ctx context.Context) ([]tableSize, error) {
	return db.Read(ctx, p.DB, p.clerk, func(tx *db.Tx) ([]tableSize, error) {
		return db.All[tableSize](ctx, tx, `select relname, pg_table_size(relid), pg_indexes_size(relid) from pg_stat_user_tables order by relname`)
	})
}

// storage says how much each table grows with a purchase, which is a transaction, two entries and an audit record.
func storage(ctx context.Context, b *bench, table io.Writer) error {
	p, err := b.newPrison(ctx, storageDays, 0)
	if err != nil {
		return err
	}
	before, err := p.sizes(ctx)
	if err != nil {
		return err
	}
	for range storageDays {
		if _, err := p.play(ctx, []step{buying}); err != nil {
			return err
		}
	}
	after, err := p.sizes(ctx)
	if err != nil {
		return err
	}
	const postings = storageDays * dayPurchases
	var rows, indexes int64
	fmt.Fprintf(table, "bytes a posting, over %d purchases\trows\tindexes\tboth\n", postings)
	line := func(name string, rows, indexes int64) {
		if rows+indexes >= postings {
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", name, rows/postings, indexes/postings, (rows+indexes)/postings)
		}
	}
	for i, size := range after {
		line(size.Name, size.Rows-before[i].Rows, size.Indexes-before[i].Indexes)
		rows, indexes = rows+size.Rows-before[i].Rows, indexes+size.Indexes-before[i].Indexes
	}
	line("all tables", rows, indexes)
	return p.expect(ctx, postings, `select count(*) from transactions where kind = 'purchase'`)
}

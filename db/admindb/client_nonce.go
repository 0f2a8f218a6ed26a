package admindb

import (
	"context"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
)

// nonceUse is a request's claim to a nonce, made with the client as it was remembered.
type nonceUse struct {
	sender access.Client
	proof  access.Proof
}

var nonceUses = db.Table[nonceUse]{Columns: []db.Column[nonceUse]{
	db.Text("id", func(u *nonceUse) string { return u.sender.ID }),
	db.Bytes("seal", func(u *nonceUse) []byte { return u.sender.Seal }),
	db.Bytes("public_key", func(u *nonceUse) []byte { return u.sender.PublicKey }),
	db.Int("versions", func(u *nonceUse) int64 { return int64(len(u.sender.Versions)) }),
	db.Text("nonce", func(u *nonceUse) string { return u.proof.Nonce }),
	db.Time("signed_at", func(u *nonceUse) time.Time { return u.proof.SignedAt }),
}}

// useNonces grants each nonce to one request at most, and none to a client whose
// record has changed. The order keeps two servers' inserts from deadlocking.
//
// It comes before every request, so it takes one round trip and does not wait for the open day.
func (g *ClientGate) useNonces(ctx context.Context, asked []db.Asked[nonceUse]) ([]db.Answer[struct{}], error) {
	source, arrays := nonceUses.Source(db.Map(asked, func(one db.Asked[nonceUse]) nonceUse { return one.Request }))
	type grant struct{ Seal, Nonce string } // a seal names one version of one client
	var (
		batch   pgx.Batch
		granted []grant
	)
	batch.Queue(db.BeginWrite)
	batch.Queue(db.KeepPlans)
	batch.Queue(`
		with live as materialized (
			select id, seal, public_key, cardinality(`+selectClientVersions+`) as versions from api_clients where id = any($1) and revoked_at is null
		), claimed as (
			select distinct on (public_key, nonce) given.* from `+source+` join live using (id, seal, public_key, versions)
			order by public_key, nonce
		), inserted as (
			insert into api_nonces select public_key, nonce, signed_at from claimed on conflict do nothing returning public_key, nonce
		)
		select encode(seal, 'hex'), nonce from claimed join inserted using (public_key, nonce)`, arrays...,
	).Query(func(rows pgx.Rows) (err error) {
		granted, err = pgx.CollectRows(rows, pgx.RowToStructByPos[grant])
		return err
	})
	batch.Queue(`commit`)
	if err := g.books.Pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, fmt.Errorf("use the nonces: %w", err)
	}

	fresh := map[grant]bool{}
	for _, row := range granted {
		fresh[row] = true
	}
	answers := make([]db.Answer[struct{}], len(asked))
	for i, one := range asked {
		claim := grant{Seal: hex.EncodeToString(one.Request.sender.Seal), Nonce: one.Request.proof.Nonce}
		if !fresh[claim] {
			answers[i].Refusal = access.ErrReplayed
		}
		delete(fresh, claim) // its twin may be in this very batch
	}
	return answers, nil
}

// PurgeNonces forgets the nonces of requests that are too old to be believed anyway.
func PurgeNonces(ctx context.Context, books *db.DB) error {
	_, err := books.Pool.Exec(ctx, `delete from api_nonces where signed_at < $1`, books.Clock().Add(-access.NonceLife))
	return err
}

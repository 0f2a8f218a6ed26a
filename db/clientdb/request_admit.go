package clientdb

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/client"
	"bursar/domain/fault"
)

var errBrokenSeal = fault.Unauthenticated("client_broken_seal", "This client's record was changed outside Bursar. Revoke it and add another.")

// Gate decides which requests are believed. It remembers clients, so that a good
// request costs one statement, and that statement notices a client that has changed.
type Gate struct {
	DB *db.DB

	known sync.Map // id → client.Client
}

// Admit checks a request's proof and uses up its nonce. The nonce is committed by
// itself, so it stays used whatever comes of the request.
//
// It returns the client that the request names, if there is one, with a refusal too.
func (g *Gate) Admit(ctx context.Context, request client.Request, proof client.Proof) (client.Client, error) {
	remembered, _ := g.known.Load(proof.Client)
	if sender, ok := remembered.(client.Client); ok && g.admit(ctx, sender, request, proof) == nil {
		return sender, nil
	}
	// Only the record as it now stands can refuse.
	sender, err := g.load(ctx, proof.Client)
	if err != nil {
		return sender, err
	}
	g.known.Store(sender.ID, sender)
	return sender, g.admit(ctx, sender, request, proof)
}

func (g *Gate) admit(ctx context.Context, sender client.Client, request client.Request, proof client.Proof) error {
	if err := sender.Admit(request, proof, g.DB.Clock()); err != nil {
		return err
	}
	used, err := g.DB.Pool.Exec(ctx, `
		insert into api_nonces (public_key, nonce, signed_at)
		select public_key, $4, $5 from api_clients where id = $1 and seal = $2 and public_key = $3 and revoked_at is null
		on conflict do nothing`,
		sender.ID, sender.Seal, sender.PublicKey, proof.Nonce, proof.SignedAt)
	if err == nil && used.RowsAffected() == 0 {
		return client.ErrReplayed
	}
	return err
}

func (g *Gate) load(ctx context.Context, id string) (client.Client, error) {
	rows, err := g.DB.Pool.Query(ctx, selectClients+`where id = $1`, id)
	if err != nil {
		return client.Client{}, err
	}
	stored, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[client.Client])
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return stored, client.ErrSignature
	case err == nil && !g.DB.Keys.Check(stored.Content(), stored.Seal):
		g.known.Delete(id)
		return stored, errBrokenSeal
	}
	return stored, err
}

// PurgeNonces forgets the nonces of requests that are too old to be believed anyway.
func PurgeNonces(ctx context.Context, books *db.DB) error {
	_, err := books.Pool.Exec(ctx, `delete from api_nonces where signed_at < $1`, books.Clock().Add(-client.NonceLife))
	return err
}

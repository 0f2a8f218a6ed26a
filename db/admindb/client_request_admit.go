package admindb

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
)

var errClientTampered = fault.Unauthenticated("client_broken_seal", "This client’s record was changed outside Bursar. Revoke it and add another.")

// ClientGate decides which requests are believed. It remembers clients, so that a good
// request costs only its share of one insert, which also notices a client that has changed.
type ClientGate struct {
	books  *db.DB
	nonces *db.Gatherer[nonceUse, struct{}]
	known  sync.Map // id → access.Client
}

// NewClientGate returns a gate. One serves a whole server.
func NewClientGate(books *db.DB) *ClientGate {
	g := &ClientGate{books: books}
	g.nonces = db.NewBareGatherer(g.useNonces)
	return g
}

// Admit checks a request's proof and uses up its nonce. The nonce is committed before
// the request runs, so it stays used whatever comes of the request.
//
// It returns the client that the request names, if there is one, with a refusal too.
func (g *ClientGate) Admit(ctx context.Context, request access.SignedRequest, proof access.Proof) (access.Client, error) {
	remembered, _ := g.known.Load(proof.Client)
	if sender, ok := remembered.(access.Client); ok && g.admit(ctx, sender, request, proof) == nil {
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

func (g *ClientGate) admit(ctx context.Context, sender access.Client, request access.SignedRequest, proof access.Proof) error {
	if err := sender.Admit(request, proof, g.books.Clock()); err != nil {
		return err
	}
	// As nobody, so that all institutions share one queue and one connection.
	_, err := g.nonces.Do(ctx, access.Actor{}, nonceUse{sender, proof})
	return err
}

func (g *ClientGate) load(ctx context.Context, id string) (access.Client, error) {
	rows, err := g.books.Pool.Query(ctx, selectClients+`where id = $1`, id)
	if err != nil {
		return access.Client{}, err
	}
	stored, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[access.Client])
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return stored, access.ErrSignature
	case err != nil:
		return access.Client{}, err
	case !g.books.Keys.Check(stored.Content(), stored.Seal) || !db.IsLatest(g.books.Keys, AboutClient(id), stored.Versions, stored.Content()):
		g.known.Delete(id)
		return stored, errClientTampered
	}
	return stored, nil
}

// Package admindb keeps institutions and what administers them: staff, API clients, settings, webhooks and
// uploaded lists. It also finds out whether the books are the newest and the clock is right, and holds
// them if not.
//
// Every transaction reads the latest settings into db.Tx.Settings. The outbox of webhooks is filled from
// the audit trail, so posting does no work for it.
package admindb

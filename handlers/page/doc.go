// Package page serves the pages that staff use. An area registers each route with the permission that it
// needs; this package does the rest: sessions, guards, transactions, rendering, and the flows of forms,
// lists and uploaded lists.
package page

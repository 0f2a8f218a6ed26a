// Package billdb keeps commercial bills, in three parts.
//
// The stock (stock*.go) has holders, faces, pieces, locks and their history. It knows a business only by
// its id, and nothing of the exchange.
//
// The gateway (gateway_*.go) is the outbox and the inbox of messages to and from the bill exchange. It
// stores each once, and does not know what one means.
//
// The businesses are the other files. They carry a business (business*.go) through its one flow: applied
// for and locked, reviewed, sent as trades (trade*.go), confirmed, answered. They also answer the other
// side's requests (request*.go), act on the exchange's messages (message_*.go), and ask it what a restore
// has lost (recall_*.go).
//
// The businesses use the stock and the gateway, which use neither them nor each other. A test holds the
// files to that.
package billdb

// Package billdb keeps commercial bills, in three parts.
//
// The stock (stock_*.go) has holders, faces, pieces, locks and their history. It knows a business only by
// its id, and nothing of the exchange.
//
// The gateway (gateway_*.go) is the outbox and the inbox of messages to and from the bill exchange. It
// stores each once, and leaves their meaning to its caller.
//
// The other files carry businesses through their one flow: applied for and locked, reviewed, sent,
// confirmed, answered. They change bills only through the stock, and speak only through the gateway.
package billdb

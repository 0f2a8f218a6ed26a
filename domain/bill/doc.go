// Package bill has the rules of commercial bills: their faces and ranges, the locks on them, how they
// split, how an amount is made up from them, the businesses that move them, a portal's export of them, and
// the messages that Bursar and the exchange send each other.
package bill

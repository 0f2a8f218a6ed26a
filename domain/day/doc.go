// Package day has the rules of closing an accounting day, and the content of the papers that are printed
// from the books.
//
// [Acts] says how a second person comes to see each act that changes money, a bill, or who may get either.
// The close is drawn up from it.
package day

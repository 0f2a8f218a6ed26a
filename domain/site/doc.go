// Package site describes an installation: the file that sets it up, each setting as a field for its form
// and its review, the addresses that it may call, what its webhooks say, and the rules of moving in from
// another system.
package site

// Package movingtest takes a site through moving in: opening balances, the parallel run and the switch.
package movingtest

// Package reconciletest holds the whole-system tests of reconciliation.
package reconciletest

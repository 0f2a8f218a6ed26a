// Package reconcileview shows bank accounts, statements, suspense, matching, reconciliation and
// discrepancies.
package reconcileview

// Package reconcilepages serves statements, suspense, matching, reconciliation and discrepancies.
package reconcilepages

// Package reconcilepages serves statements, suspense, matching, reconciliation and discrepancies.
package reconcilepages

import "bursar/handlers/page"

// Register adds the area's routes, and its parts of other areas' pages.
func Register(router *page.Router) {
	registerImports(router)
	registerDeposits(router)
	registerMatches(router)
	registerRuns(router)
}

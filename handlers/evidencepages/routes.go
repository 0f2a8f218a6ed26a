// Package evidencepages serves the audit trail, checkpoints, alerts and recovery.
package evidencepages

import "bursar/handlers/page"

// Register adds the area's routes, and its parts of other areas' pages.
func Register(router *page.Router) {
	registerEvidence(router)
	registerRecovery(router)
	registerAudit(router)
	registerMonitor(router)
}

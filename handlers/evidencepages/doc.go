// Package evidencepages serves the audit trail, checkpoints, alerts and recovery.
package evidencepages

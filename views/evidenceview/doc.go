// Package evidenceview shows the audit trail, checkpoints, alerts and recovery.
package evidenceview

// Package evidenceview shows checkpoints, alerts and recovery.
package evidenceview

// Package monitor has the measures of how the work is going, the rules that turn them into alerts, and
// when a backup or its proof is due.
package monitor

// Package webhook says what other systems are told: the topics, each event's body and
// signature, and when a delivery is tried again or given up.
package webhook

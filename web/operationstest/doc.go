// Package operationstest tests the running of a server: its front, alerts and webhooks.
package operationstest

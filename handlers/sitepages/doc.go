// Package sitepages serves signing in, set-up, staff, settings, channels, checks, webhooks, jobs and
// moving in.
package sitepages

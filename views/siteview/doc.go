// Package siteview shows set-up, staff, settings, checks, webhooks and moving in.
package siteview

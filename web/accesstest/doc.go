// Package accesstest tests logins, settings, pauses and the audit trail through the pages.
package accesstest

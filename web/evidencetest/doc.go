// Package evidencetest changes a whole site's database behind its back, and checks
// that each change is caught and named.
package evidencetest

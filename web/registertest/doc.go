// Package registertest follows prisoners through the pages, from admission to release.
package registertest

// Package billtest tests commercial bills through the whole system: the commands,
// the API, the pages and a browser.
package billtest

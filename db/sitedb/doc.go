// Package sitedb sets a site up, from a site file or under review: institutions, bank accounts, channels,
// holders of bills and the site's own checks. It also moves a site in, by opening balances, comparisons
// with the old system, and the switch from it.
package sitedb

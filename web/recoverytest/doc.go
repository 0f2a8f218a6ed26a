// Package recoverytest loses a site's database or its clock, and checks that nothing is paid twice or lapses early.
package recoverytest

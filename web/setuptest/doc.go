// Package setuptest sets up an empty site through its pages, as an administrator does.
package setuptest

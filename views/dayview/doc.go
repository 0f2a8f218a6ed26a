// Package dayview shows the home page, the day's close and the papers.
package dayview

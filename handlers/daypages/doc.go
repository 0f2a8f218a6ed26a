// Package daypages serves the home page, the day's close and the papers.
package daypages

// Package batchtest posts batches through a whole site's pages and jobs.
package batchtest

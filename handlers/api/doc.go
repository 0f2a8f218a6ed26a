// Package api is the signed JSON API. It has no sessions and no cookies: each request proves itself. Only
// Farm's callbacks are unsigned, so all that one can do is make Bursar ask Farm about a task.
//
// To add a route, write its function, list it in routes.go, and describe it in openapi.yaml.
package api

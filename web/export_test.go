package web

// Pages lets the tests list the routes.
var Pages = pages

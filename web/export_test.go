package web

import "bursar/web/server"

// Pages lets the tests list the routes.
var Pages = server.Pages

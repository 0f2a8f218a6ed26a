// Package matchpages has the pages on which people say what statement lines are, and undo that.
package matchpages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/views/statementview"
)

// Register adds the area's routes, and its part of the home page.
func Register(router *page.Router) {
	router.Form(statementview.MatchPath, access.Reconcile, matchLines)
	router.Form(statementview.UndoPath, access.Reconcile, undo)
	router.Get(statementview.EarlierPath, access.ReadBooks, listEarlier)
	router.Form(statementview.EarlierPath+"/confirm", access.Reconcile, confirmEarlier)
	router.Today(access.Reconcile, addToToday)
}

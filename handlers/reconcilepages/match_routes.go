package reconcilepages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
)

// registerMatches adds the area's routes, and its part of the home page.
func registerMatches(router *page.Router) {
	router.Form(reconcileview.MatchPath, access.Reconcile, matchLines)
	router.Form(reconcileview.UndoPath, access.Reconcile, undoMatch)
	router.Get(reconcileview.EarlierPath, access.ReadBooks, listEarlier)
	router.Form(reconcileview.EarlierPath+"/confirm", access.Reconcile, confirmEarlier)
	router.Today(access.Reconcile, addEarlierToToday)
}

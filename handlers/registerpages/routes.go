// Package registerpages serves the register: admission, changes and the roster.
package registerpages

import (
	"bursar/domain/access"
	"bursar/domain/sheet"
	"bursar/handlers/page"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Form("/admissions/new", access.KeepRegister, admit)
	router.Form("/rosters/new", access.KeepRegister, upload).Limit(sheet.MaxBytes)
	rosters.Register(router)
	router.Get("/rosters/template", access.KeepRegister, template)
	router.Get("/rosters/:id", access.KeepRegister, preview).ReadsFile()
	router.Form("/rosters/:id/import", access.KeepRegister, importRoster).ReadsFile()

	router.Get("/accounts/:number/register", access.ReadBooks, show)
	router.Form("/accounts/:number/rename", access.KeepRegister, rename)
	router.Form("/accounts/:number/move", access.KeepRegister, move)
	router.Form("/accounts/:number/grade", access.KeepRegister, regrade)
	router.Form("/accounts/:number/block", access.KeepRegister, block)
	router.Form("/accounts/:number/unblock", access.KeepRegister, unblock)
	router.Form("/accounts/:number/readmit", access.KeepRegister, readmit)

	page.Extend(router, access.ReadBooks, extendAccount)
}

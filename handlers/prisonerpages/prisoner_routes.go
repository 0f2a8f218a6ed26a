package prisonerpages

import (
	"bursar/domain/access"
	"bursar/domain/format/sheet"
	"bursar/handlers/page"
)

func registerPrisoners(router *page.Router) {
	router.Form("/admissions/new", access.KeepRegister, admit)
	router.Form("/rosters/new", access.KeepRegister, uploadRoster).Limit(sheet.MaxBytes)
	rosters.Register(router)
	router.Get("/rosters/template", access.KeepRegister, rosterTemplate)
	router.Get("/rosters/:id", access.KeepRegister, previewRoster).ReadsFile()
	router.Form("/rosters/:id/import", access.KeepRegister, importRoster).ReadsFile()

	router.Get("/accounts/:number/register", access.ReadBooks, showPrisoner)
	router.Form("/accounts/:number/rename", access.KeepRegister, rename)
	router.Form("/accounts/:number/move", access.KeepRegister, move)
	router.Form("/accounts/:number/grade", access.KeepRegister, regrade)
	router.Form("/accounts/:number/block", access.KeepRegister, block)
	router.Form("/accounts/:number/unblock", access.KeepRegister, unblock)
	router.Form("/accounts/:number/readmit", access.KeepRegister, readmit)

	page.Extend(router, access.ReadBooks, addRegisterToAccount)
}

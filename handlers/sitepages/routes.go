// Package sitepages serves signing in, set-up, staff, settings, channels, checks, webhooks, jobs and
// moving in.
package sitepages

import "bursar/handlers/page"

// Register adds the area's routes, and its parts of other areas' pages.
func Register(router *page.Router) {
	RegisterLogin(router)
	registerChannels(router)
	registerJobs(router)
	registerRules(router)
	registerMoving(router)
	registerStaff(router)
	registerSettings(router)
	registerSetup(router)
	registerWebhooks(router)
}

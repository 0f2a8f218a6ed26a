// Package jobs is the work that Bursar does in the background, and the only code that calls out.
package jobs

import (
	"bursar/jobs/batchjobs"
	"bursar/jobs/billjobs"
	"bursar/jobs/clientjobs"
	"bursar/jobs/evidencejobs"
	"bursar/jobs/farmjobs"
	"bursar/jobs/filejobs"
	"bursar/jobs/importjobs"
	"bursar/jobs/ledgerjobs"
	"bursar/jobs/listjobs"
	"bursar/jobs/monitorjobs"
	"bursar/jobs/reconcilejobs"
	"bursar/jobs/webhookjobs"
	"bursar/jobs/work"
)

// New returns the runner of every area's jobs and sweeps.
func New(site work.Site) (*work.Runner, error) { return work.NewRunner(plan(site)) }

func plan(site work.Site) *work.Plan {
	plan := work.NewPlan(site)
	ledgerjobs.Register(plan)
	evidencejobs.Register(plan)
	farmjobs.Register(plan)
	clientjobs.Register(plan)
	billjobs.Register(plan)
	reconcilejobs.Register(plan)
	filejobs.Register(plan)
	importjobs.Register(plan)
	batchjobs.Register(plan)
	listjobs.Register(plan)
	monitorjobs.Register(plan)
	webhookjobs.Register(plan)
	return plan
}

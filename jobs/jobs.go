package jobs

// New returns the runner of every area's jobs and sweeps.
func New(site Site) (*Runner, error) { return NewRunner(planAll(site)) }

func planAll(site Site) *Plan {
	plan := NewPlan(site)
	planLedger(plan)
	planEvidence(plan)
	planFarm(plan)
	planClients(plan)
	planBills(plan)
	planReconciliation(plan)
	planPayoutFiles(plan)
	planImports(plan)
	planBatches(plan)
	planLists(plan)
	planMonitor(plan)
	planWebhooks(plan)
	return plan
}

package jobargs

import (
	"bursar/domain/access"
	"bursar/domain/ref"
)

// WorkBatch asks for an approved batch to be posted or reversed, if it still awaits that.
type WorkBatch struct {
	Institution access.InstitutionID `json:"institution"`
	Batch       ref.ID               `json:"batch"`
}

// Kind names the job.
func (WorkBatch) Kind() string { return "work_batch" }

package jobargs

// TakeCheckpoint asks for a checkpoint ahead of the next regular one.
type TakeCheckpoint struct{}

// Kind names the job.
func (TakeCheckpoint) Kind() string { return "take_checkpoint" }

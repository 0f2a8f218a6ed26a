package ui

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Work is what the home page shows. Each area appends its own part.
type Work struct {
	Alarms       []templ.Component // above all else, such as OutcomeUnknown
	Shortcuts    []Action          // the everyday forms
	Figures      []Fact            // tiles
	Awaiting     []Task            // what the reader should do
	Requested    []Task            // what the reader has asked of others
	Late         []Task
	Unreconciled []Task
	Panels       []templ.Component // cards at the foot, such as charts
}

// Await adds tasks to Awaiting, if the reader has the permission that doing them takes.
func (w *Work) Await(reader access.Actor, needs access.Permission, tasks ...Task) {
	if reader.May(needs) {
		w.Awaiting = append(w.Awaiting, tasks...)
	}
}

// Task is a heap of like things to see to. One with a Count of zero is left out.
type Task struct {
	What   phrase.Message
	Count  int
	Amount money.Amount // shown unless zero
	Href   string
}

// Extras are what other areas add to the page of a record.
type Extras struct {
	Notices []templ.Component // at the top
	Actions []Action
	Tabs    []Tab // on an account
	Facts   []Fact
	Events  []Event           // merged into the timeline
	Panels  []templ.Component // cards at the foot
}

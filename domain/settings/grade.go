package settings

import (
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Grade is a regime. The zero value is a prisoner who has not been graded.
type Grade string

// The grades.
const (
	Lenient   Grade = "lenient"
	Ordinary  Grade = "ordinary"
	Probation Grade = "probation"
	Strict    Grade = "strict"
)

// Grades lists the grades from the mildest.
var Grades = []Grade{Lenient, Ordinary, Probation, Strict}

var grades = map[Grade]struct {
	label   phrase.Text
	chinese string
}{
	"":        {"Not graded", "未定"},
	Lenient:   {"Lenient grade", "宽管"},
	Ordinary:  {"Ordinary grade", "普管"},
	Probation: {"Probation grade", "考察"},
	Strict:    {"Strict grade", "严管"},
}

// Label names the grade for people. It is empty for a code that is no grade.
func (g Grade) Label() phrase.Text { return grades[g].label }

// ParseGrade reads a grade by its code, or its name in either language.
func ParseGrade(text string) (Grade, error) {
	bare := strings.TrimSuffix(strings.Join(strings.Fields(text), ""), "级")
	for grade, known := range grades {
		if strings.EqualFold(bare, string(grade)) || strings.EqualFold(text, string(known.label)) || bare == known.chinese {
			return grade, nil
		}
	}
	return "", fault.Invalid("invalid_grade", "“{0}” is not a grade. Use lenient, ordinary, probation or strict.", text).On("grade")
}

// GradeChange gives a prisoner a grade from a day until the next change.
type GradeChange struct {
	From  calendar.Day
	Grade Grade
}

// maxPlannedMonths is how far ahead a grade can be set. It catches a mistyped year.
const maxPlannedMonths = 12

// Check refuses a change in a month that is over, which keeps the grade that its limits went by.
func (c GradeChange) Check(today calendar.Day) error {
	first, last := today.MonthStart(), today.AddMonths(maxPlannedMonths)
	switch {
	case c.Grade.Label() == "":
		return fault.Invalid("invalid_grade", "Choose a grade.").On("grade")
	case c.From < first || c.From > last:
		return fault.Invalid("invalid_day", "Choose a day from {0} to {1}.", first, last).On("from")
	}
	return nil
}

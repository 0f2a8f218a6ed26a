package settings

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
)

const maxFestivalMonths = 60

// LimitOn returns what a prisoner of the grade may spend in the day's month, or nil
// for no limit.
func (s Settings) LimitOn(day calendar.Day, of Grade) *money.Amount {
	limit, graded := s.GradeLimits[of]
	if !graded {
		if s.MonthlyLimit == nil {
			return nil
		}
		limit = *s.MonthlyLimit
	}
	// A limit of nothing is a ban, which a festival does not lift.
	if limit > 0 && slices.Contains(s.FestivalMonths, day.MonthStart()) {
		limit += s.FestivalExtra
	}
	return &limit
}

// Exempts reports whether spending in the category is outside the monthly limit.
func (s Settings) Exempts(category Category) bool {
	return slices.Contains(s.ExemptCategories, category)
}

func (s Settings) checkSpending() error {
	for _, limit := range s.GradeLimits {
		if limit < 0 {
			return fault.Invalid("invalid_setting", "This may not be negative.").On("grade_limits")
		}
	}
	if err := s.Categories.Check(); err != nil {
		return fault.On("categories", err)
	}
	for _, category := range s.ExemptCategories {
		if _, err := s.Categories.House(category); err != nil {
			return fault.On("exempt_categories", err)
		}
	}
	switch {
	case s.FestivalExtra < 0:
		return fault.Invalid("invalid_setting", "This may not be negative.").On("festival_extra")
	case len(s.FestivalMonths) > maxFestivalMonths, slices.ContainsFunc(s.FestivalMonths, func(d calendar.Day) bool { return d != d.MonthStart() }):
		return fault.Invalid("invalid_setting", "Give up to {0} months, each by its first day.", maxFestivalMonths).On("festival_months")
	case s.WageReservePercent < 0 || s.WageReservePercent > 100:
		return fault.Invalid("invalid_setting", "This must be from {0} to {1}.", 0, 100).On("wage_reserve_percent")
	}
	return nil
}

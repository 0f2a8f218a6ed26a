package torture_test

import (
	"regexp"
	"slices"
	"strings"
)

// workLine takes a waiting line, and more if they pile up. It leaves its requests to wait, so that a file or
// another clerk may come first.
func (c *caller) workLine() (some bool) {
	const pile = 15
	waiting := slices.DeleteFunc(c.linesThatAre("suspense", "unexplained"), func(l knownLine) bool {
		return l.owner == suspense || l.plain && l.Serial != ""
	})
	for _, at := range c.Perm(len(waiting))[:(len(waiting)+pile-1)/pile] {
		review, accepted := c.explain(waiting[at])
		if some = some || accepted; review != "" {
			c.await(review, nil)
		}
	}
	return some
}

// explain asks that a waiting line be booked as what it is.
func (c *caller) explain(l knownLine) (review string, accepted bool) {
	switch {
	case l.payout != "":
		return c.match(l.ID, form{"records": "payout:" + l.payout})
	case strings.HasSuffix(l.owner, "-fees"):
		return c.match(l.ID, form{"house": "fees"})
	}
	if _, accepted = c.submit(c.clerk, "/suspense/assign?id="+l.ID+"&round="+l.Round, form{"account_" + l.ID: l.owner, "reason": "已向汇款人核实"}); !accepted {
		return "", false
	}
	return value[string](c.world, `select coalesce(`+hex("review_id")+`, '') from suspense_credits where line_id = $1::text::bigint`, l.ID), true
}

// match fills in the match page for one line. Not every match needs a review.
func (c *caller) match(line string, as form) (review string, accepted bool) {
	return c.matchAsSeen(line, c.tickOf(line), as)
}

// tickOf returns the line as the match page names it, with its version, or nothing if the page does not offer it.
func (c *caller) tickOf(line string) string {
	return append(regexp.MustCompile(`value="(`+line+`\.\w+)"`).FindStringSubmatch(c.clerk.read("/match?id="+line)), "", "")[1]
}

func (c *caller) matchAsSeen(line, tick string, as form) (review string, accepted bool) {
	if tick == "" {
		return "", false
	}
	if _, accepted = c.submit(c.clerk, "/match?id="+line, as.with(form{"lines": tick, "reason": "已向开户行核实"})); !accepted {
		return "", false
	}
	return value[string](c.world, `
		select `+hex("id")+` from reviews where state = 'pending' and kind = 'match' and payload::jsonb #>> '{lines,0,id}' = $1`, line), true
}

// finding is an open discrepancy.
type finding struct {
	ID, Version, Kind, Line string
	Fen                     int64
}

func (w *world) findings() []finding {
	return rows[finding](w, `select id::text, version::text, kind, coalesce(line_id::text, ''), amount from discrepancies where closed_at is null order by id`)
}

func (c *caller) remedy(f finding, remedy string, typed form) (review string) {
	if _, accepted := c.submit(c.clerk, "/discrepancies/remedy/"+remedy+"?id="+f.ID+"."+f.Version, typed.with(form{"reason": "已向开户行核实"})); !accepted {
		return ""
	}
	return c.pendingAbout("discrepancy:" + f.ID)
}

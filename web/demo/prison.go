// Package demo fills a made-up prison through the real use cases.
//
// Each area has a file with a function that schedules its part of the story, and a line in parts. The scenes of
// all areas are then played in the order of their times, with the clock set to each.
package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/site"
	"bursar/jobs/exchangesim"
	"bursar/jobs/farmsim"
)

var parts = []func(*Prison){
	staff,
	purchases,
	holds,
	channels,
	payouts,
	attachments,
	deposits,
	admissions,
	counter,
	courtAndRelease,
	leaving,
	groupTransfers,
	cashBox,
	matching,
	reconciliation,
	duplicatePayout,
	batches,
	approvalSteps,
	canteenTrade,
	deliveries,
	interest,
	payerLists,
	applications,
	bulkPayouts,
	bills,
	days,
	months,
	operations,
	neighbour,
}

// HistoryDays is how long ago the prison's daily business began.
const HistoryDays = 21

// Prison is the sample institution and the script of its past.
type Prison struct {
	// Site is what the prison started with. Its Accounts are the prisoners.
	Site  *site.Site
	Farm  *farmsim.Farm
	Today calendar.Day
	// Exchange is the bill exchange's simulator, served at ExchangeURL. Set both before Play.
	Exchange    *exchangesim.Exchange
	ExchangeURL string
	// ReceiverURL takes webhooks, and DataDir the checkpoints. Set these before Play too.
	ReceiverURL, DataDir string
	// Rand is seeded, so that every demo tells the same story.
	Rand *rand.Rand
	// Institution is known once the scenes play.
	Institution access.InstitutionID

	now    time.Time
	scenes []scene
}

type scene struct {
	at   time.Time
	play func(context.Context, *db.DB) error
}

// New writes the script of a prison whose bank is the simulator at farmURL.
func New(now time.Time, farm *farmsim.Farm, farmURL string) (*Prison, error) {
	p := &Prison{Farm: farm, Rand: rand.New(rand.NewPCG(1, 1)), now: now}
	if err := p.found(farmURL); err != nil {
		return nil, fmt.Errorf("the demo's site file: %w", err)
	}
	for _, part := range parts {
		part(p)
	}
	slices.SortStableFunc(p.scenes, func(a, b scene) int { return a.at.Compare(b.at) })
	return p, nil
}

// Opened is when the prison's books were opened: the time to Load them at.
func (p *Prison) Opened() time.Time { return p.Ago(openingDays, 7, 0) }

// Load stores the site that the story starts from.
func (p *Prison) Load(ctx context.Context, tx *db.Tx) error {
	if _, err := sitedb.Load(ctx, tx, p.Site, nil); err != nil {
		return err
	}
	institution, err := admindb.InstitutionByCode(ctx, tx, p.Site.Institutions[0].Code)
	p.Institution = institution.ID
	return err
}

// Play plays every scene, oldest first.
func (p *Prison) Play(ctx context.Context, books *db.DB) error {
	for _, scene := range p.scenes {
		if err := scene.play(ctx, books.At(scene.at)); err != nil {
			return fmt.Errorf("the demo's scene of %s: %w", scene.at.Format(time.DateTime), err)
		}
	}
	return nil
}

// Ago is a time of day, so many days back. A time that has not come yet is now.
func (p *Prison) Ago(days, hour, minute int) time.Time {
	at := (p.Today - calendar.Day(days)).Start(p.Site.Zone).Add(time.Duration(hour*60+minute) * time.Minute)
	if at.After(p.now) {
		return p.now
	}
	return at
}

// Staff is the member of staff whose login is the role's name.
func (p *Prison) Staff(role access.Role) access.Actor {
	member := access.Member{Institution: p.Institution, Login: string(role), Role: role}
	if role == access.WingOfficer {
		member.Wings = []string{"一监区"}
	}
	return member.Actor()
}

// Do schedules one transaction by a member of staff.
func (p *Prison) Do(at time.Time, role access.Role, work func(context.Context, *db.Tx) error) {
	p.Scene(at, func(ctx context.Context, books *db.DB) error {
		return books.Write(ctx, p.Staff(role), func(tx *db.Tx) error { return work(ctx, tx) })
	})
}

// Scene schedules anything else. The clock of the books that it gets stands at that time. No job runs until every
// scene has played.
func (p *Prison) Scene(at time.Time, play func(ctx context.Context, books *db.DB) error) {
	p.scenes = append(p.scenes, scene{at: at, play: play})
}

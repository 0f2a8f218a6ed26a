package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"bursar/domain/access"
)

const (
	soakUsers = 200
	// userPause and tillPause are the mean times between one's requests.
	userPause = 5 * time.Second
	tillPause = 100 * time.Millisecond
	// burstCallers of each kind are twice what a server keeps in hand.
	burstCallers = 1024
	burstLength  = 10 * time.Second

	memorySamples = 30
	// maxMemoryGrowth compares the soak's last third with its middle one. The first has the sign-ins' garbage.
	maxMemoryGrowth = 1.15
)

// soak holds a steady load on a real server, then more than it can take, then the steady load again.
func soak(ctx context.Context, b *bench, table io.Writer) (err error) {
	p, err := b.oldPrison(ctx, 0, 0)
	if err != nil {
		return err
	}
	const countPurchases = `select count(*) from transactions where kind = 'purchase'`
	purchases, err := p.count(ctx, countPurchases)
	if err != nil {
		return err
	}
	served, err := p.serve(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, served.stop()) }()
	users, err := p.signInAll(ctx, served)
	if err != nil {
		return err
	}

	var (
		failures []error
		memory   [][]int
	)
	stages := []struct {
		name   string
		length time.Duration
		burst  bool
	}{{"soak", b.soak, false}, {"burst", burstLength, true}, {"afterwards", burstLength, false}}
	fmt.Fprintf(table, "%d users and %d tills for %s\t%s\n", soakUsers, tills, b.soak, tallyHeading)
	for _, stage := range stages {
		f := newPhase(stage.name, stage.length)
		p.load(ctx, f, users, stage.burst)
		samples, err := served.watchMemory(ctx, stage.length)
		f.callers.Wait()
		memory, failures = append(memory, samples), append(failures, err)
		for _, t := range f.tallies() {
			fmt.Fprintln(table, t)
			failures = append(failures, t.firstFailure)
			if !stage.burst && len(t.turnedAway) > 0 {
				failures = append(failures, fmt.Errorf("%s: %d were turned away", t.name, len(t.turnedAway)))
			}
		}
		if stage.burst && len(f.pages.turnedAway)+len(f.sales.turnedAway) == 0 {
			failures = append(failures, errors.New("the burst did not reach the server's limit"))
		}
		purchases += int64(len(f.forms.done) + len(f.sales.done))
	}
	for i, samples := range memory {
		fmt.Fprintf(table, "resident MB through the %s: %v\n", stages[i].name, samples)
	}
	// What was acknowledged is there, and what was turned away is not.
	return errors.Join(errors.Join(failures...), checkFlat(memory[0]), p.expect(ctx, purchases, countPurchases))
}

func (p *prison) signInAll(ctx context.Context, served *running) ([]user, error) {
	users := make([]user, soakUsers)
	for i := range users {
		login := "clerk" + strconv.Itoa(i)
		err := p.addStaff(ctx, login, access.Clerk)
		if err == nil {
			users[i], err = served.signIn(ctx, login)
		}
		if err != nil {
			return nil, err
		}
		users[i].client.CloseIdleConnections()
	}
	for i := range p.tills {
		p.tills[i].URL = served.URL
	}
	return users, nil
}

func (p *prison) load(ctx context.Context, f *phase, users []user, burst bool) {
	if burst {
		for i := range burstCallers {
			f.browse(ctx, users[i%len(users)], 0)
			f.sell(ctx, p.tills[i%len(p.tills)], 0)
		}
		return
	}
	for _, u := range users {
		f.browse(ctx, u, userPause)
	}
	for _, till := range p.tills {
		f.sell(ctx, till, tillPause)
	}
}

func (s *running) watchMemory(ctx context.Context, length time.Duration) (samples []int, _ error) {
	ticker := time.NewTicker(max(length/memorySamples, time.Second))
	defer ticker.Stop()
	for end := time.Now().Add(length); time.Now().Before(end); {
		<-ticker.C
		resident, err := s.megabytes(ctx)
		if err != nil {
			return samples, err
		}
		samples = append(samples, resident)
	}
	return samples, nil
}

func checkFlat(megabytes []int) error {
	third := len(megabytes) / 3
	if third == 0 {
		return errors.New("the soak was too short to judge its memory")
	}
	thirds := slices.Collect(slices.Chunk(megabytes[len(megabytes)-2*third:], third))
	if middle, last := median(thirds[0]), median(thirds[1]); float64(last) > float64(middle)*maxMemoryGrowth {
		return fmt.Errorf("the server's memory grew from %d MB to %d MB", middle, last)
	}
	return nil
}

package payoutdb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// pauseDevice stops new tasks for the device of a task, or for its whole channel.
func pauseDevice(ctx context.Context, tx *db.Tx, channel payout.Channel, t task, reason payout.Pause, fromTask bool) error {
	if reason == "" || t.Order.Device == "" {
		return nil
	}
	failedProbes := 0
	if t.Purpose == payout.ToProbe {
		failedProbes = 1
	}
	probes, err := db.Value[int](ctx, tx, `
		insert into farm_pauses as p (channel, device, reason, whole_channel, from_task, since) values ($1, $2, $3, $4, $5, $6)
		on conflict (channel, device) do update
		set reason = $3, whole_channel = $4, from_task = p.from_task or $5, probes = p.probes + $7
		returning probes`, channel.Code, t.Order.Device, reason, reason.WholeChannel(), fromTask, tx.Now, failedProbes)
	if err != nil {
		return err
	}
	if probes == 0 {
		tx.Audit(ChannelSubject(channel.Code), "channel.paused", phrase.Say("Device {0} paused: {1}", t.Order.Device, reason))
	}
	return orderProbes(ctx, tx, channel)
}

// orderProbes orders a probe for each pause of the channel that has none on its way. A
// probe is a balance task, so it moves no money and uses up no attempt.
func orderProbes(ctx context.Context, tx *db.Tx, channel payout.Channel) error {
	unprobed, err := db.All[struct {
		Device, Bank string
		Probes       int
	}](ctx, tx, `
		select p.device, coalesce((select min(bank) from bank_accounts b where b.channel = p.channel and b.device_code = p.device), ''), p.probes
		from farm_pauses p
		where p.channel = $1 and p.device <> '' and not exists (
			select from farm_tasks t where t.channel = $1 and t.due_at is not null and t.purpose = 'probe' and t.device = p.device)`,
		channel.Code)
	if err != nil {
		return err
	}
	for _, p := range unprobed {
		probe := task{Channel: channel.Code, Purpose: payout.ToProbe, Order: payout.Order{Type: payout.Balance, Device: p.Device, Bank: p.Bank}}
		if err := addTask(ctx, tx, probe, channel.ProbeWait(p.Probes+1)); err != nil {
			return err
		}
	}
	return nil
}

// ProbeNow tries a channel's paused devices and its open breaker without waiting.
func ProbeNow(ctx context.Context, tx *db.Tx, channel string) error {
	tx.Audit(ChannelSubject(channel), "channel.probed", phrase.Say("Asked to try the channel now."))
	if _, err := startJobs(ctx, tx, `update farm_tasks set due_at = $2 where channel = $1 and purpose = 'probe' and due_at > $2`, channel, tx.Now); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `update farm_links set retry_at = $2, callback_refused_at = null where channel = $1`, channel, tx.Now); err != nil {
		return err
	}
	return wakeLine(ctx, tx, channel)
}

// pausedFor returns why the task's device takes no new tasks, or "".
func pausedFor(ctx context.Context, tx *db.Tx, t task) (payout.Pause, error) {
	reason, err := db.Value[payout.Pause](ctx, tx, `
		select reason from farm_pauses where channel = $1 and (whole_channel or device = $2)
		order by whole_channel desc, device desc limit 1`, t.Channel, t.Order.Device)
	if errors.Is(err, db.ErrNotFound) {
		return "", nil
	}
	return reason, err
}

// followProbe lifts the pause once the probe has got past what caused it. A probe
// that has not is over, and RecordCall orders the next.
func followProbe(ctx context.Context, tx *db.Tx, channel payout.Channel, t *task, reply payout.Reply, seen *payout.Task) error {
	ended := seen != nil && seen.Ended()
	switch {
	case reply == payout.Barred:
		t.unschedule()
		return nil
	case ended && seen.DeviceFault() != "":
		t.unschedule()
		return pauseDevice(ctx, tx, channel, *t, seen.DeviceFault(), true)
	case reply != payout.Accepted && reply != payout.Rejected:
		t.retry(tx, channel, channel.ProbeWait(t.Tries), false)
		return nil
	}
	lifted, err := tx.Exec(ctx, `delete from farm_pauses where channel = $1 and device = $2 and ($3 or not from_task)`,
		t.Channel, t.Order.Device, ended || reply == payout.Rejected)
	if err != nil {
		return err
	}
	if lifted.RowsAffected() > 0 {
		tx.Audit(ChannelSubject(t.Channel), "channel.resumed", phrase.Say("Device {0} resumed: a probe got through.", t.Order.Device))
		if err := wakeLine(ctx, tx, t.Channel); err != nil {
			return err
		}
	}
	if lifted.RowsAffected() > 0 || ended || reply == payout.Rejected {
		t.unschedule()
	} else {
		t.retry(tx, channel, min(channel.PollEvery, channel.Backoff), seen.Live())
	}
	return nil
}

// retry schedules another call for a task that moves no money, and reports false
// once it has had both its time and its tries. live says that Farm has just reported it queued or running.
func (t *task) retry(tx *db.Tx, channel payout.Channel, wait time.Duration, live bool) bool {
	if live {
		t.Tries = 0
	}
	if channel.GivesUp(t.Tries, tx.Now.Sub(t.CreatedAt), live) {
		t.unschedule()
		return false
	}
	t.dueIn(tx, wait)
	return true
}

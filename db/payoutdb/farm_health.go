package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

const maxEvidence = 300

var evidenceRow = db.Row[payout.Evidence](func(e *payout.Evidence) db.Fields {
	return db.Fields{
		db.Into(`attempt`, &e.Attempt), db.Into(`purpose`, &e.Purpose), db.Into(`kind`, &e.Kind),
		db.Into(`at`, &e.At), db.Into(`last_at`, &e.LastAt), db.Into(`times`, &e.Times), db.Into(`request`, &e.Request),
		db.Into(`status`, &e.Status), db.Into(`body`, &e.Body), db.Into(`detail`, &e.Detail), db.Into(`reply`, &e.Reply),
	}
})

// RecentCalls returns the latest calls about a payout, oldest first.
func RecentCalls(ctx context.Context, tx *db.Tx, id ref.ID) ([]payout.Evidence, error) {
	return db.Collect(ctx, tx, evidenceRow.Scan, `
		select `+evidenceRow.SQL()+` from (
			select t.attempt, t.purpose, c.* from farm_tasks t join farm_calls c on c.task = t.id
			where t.institution_id = $1 and t.payout_id = $2 order by c.id desc limit $3
		) latest order by id`, tx.Institution(), id, maxEvidence)
}

// FarmHistory sums up what has been done about a payout at Farm.
type FarmHistory struct {
	ViaFarm    bool // its channel is a Farm
	Verifiable bool // VerifyAgain has a snapshot to send
	Calls      int
}

// FarmHistoryOf returns a payout's FarmHistory.
func FarmHistoryOf(ctx context.Context, tx *db.Tx, p payout.Payout) (FarmHistory, error) {
	return db.One[FarmHistory](ctx, tx, `
		select exists (select from channels where code = $3 and kind = 'farm'),
			exists (select from farm_tasks where payout_id = $1 and attempt = $2 and purpose = 'verify'),
			(select coalesce(sum(times), 0) from farm_tasks t join farm_calls c on c.task = t.id where payout_id = $1 and kind <> 'callback')`,
		p.ID, len(p.Attempts), p.Channel)
}

// FarmLinks returns the health of the Farm channels that the institution uses.
func FarmLinks(ctx context.Context, tx *db.Tx) ([]payout.Link, error) {
	channels, err := Channels(ctx, tx, payout.ByFarm)
	if err != nil {
		return nil, err
	}
	var links []payout.Link
	for _, channel := range channels {
		link, err := linkHealth(ctx, tx, channel)
		if err != nil {
			return nil, err
		}
		if len(link.Devices) > 0 {
			links = append(links, link)
		}
	}
	return links, nil
}

// maxDevicesListed bounds a channel's list. Those in trouble come first.
const maxDevicesListed = 200

// The zero time.Time, as PostgreSQL writes it.
const never = `'0001-01-01 00:00Z'`

var deviceRow = db.Row[payout.Device](func(d *payout.Device) db.Fields {
	return db.Fields{
		db.Into(`b.device_code`, &d.Code),
		db.Into(`b.number`, &d.BankAccount),
		db.Into(`coalesce(p.reason, '')`, &d.Pause),
		db.Into(`coalesce(p.since, `+never+`)`, &d.PausedAt),
		db.Into(`coalesce(p.probes, 0)`, &d.Probes),
		db.Into(`coalesce(w.waiting, 0)`, &d.Waiting),
		db.Into(`coalesce(u.pulled_at, `+never+`)`, &d.PulledAt),
		db.Into(`exists (`+openPull+`b.id)`, &d.Pulling),
		db.Into(`coalesce(u.trouble, '{}')`, &d.PullTrouble),
	}
})

func linkHealth(ctx context.Context, tx *db.Tx, channel payout.Channel) (payout.Link, error) {
	link := payout.Link{Channel: channel}
	fields := db.Fields{
		db.Into(`coalesce(failures, 0)`, &link.Failures),
		db.Into(`greatest(retry_at, `+never+`)`, &link.RetryAt),
		db.Into(`coalesce(last_failure, '')`, &link.LastFailure),
		db.Into(`coalesce(answered_at, `+never+`)`, &link.AnsweredAt),
		db.Into(`coalesce(called_back_at, `+never+`)`, &link.CalledBackAt),
		db.Into(`coalesce(callback_refused_at > $3, false)`, &link.CallbackRefused),
		db.Into(`(select count(*) from farm_tasks where channel = $1 and institution_id = $2 and due_at is not null)`, &link.Queued),
	}
	err := fields.Scan(tx.QueryRow(ctx, `select `+fields.SQL()+` from (select) one left join farm_links on channel = $1`,
		channel.Code, tx.Institution(), tx.Now.Add(-payout.CallbackRest)))
	if err != nil {
		return payout.Link{}, err
	}
	link.Devices, err = db.Collect(ctx, tx, deviceRow.Scan, `
		select `+deviceRow.SQL()+`
		from bank_accounts b
		left join lateral (
			select * from farm_pauses where channel = b.channel and (whole_channel or device = b.device_code) order by whole_channel desc limit 1
		) p on true
		left join farm_pulls u on u.bank_account_id = b.id
		left join (
			select bank_account_id, count(*) as waiting from transactions t
			where institution_id = $1 and `+ledgerdb.InTransitSQL+` group by 1
		) w on w.bank_account_id = b.id
		where b.institution_id = $1 and b.channel = $2
		order by p.reason is null, coalesce(u.trouble, '{}') = '{}', b.number limit $3`, tx.Institution(), channel.Code, maxDevicesListed)
	if err != nil {
		return payout.Link{}, err
	}
	return link, nil
}

// Outages returns the first few, oldest first. It is cheap enough for every page.
func Outages(ctx context.Context, tx *db.Tx) ([]payout.Outage, error) {
	return db.All[payout.Outage](ctx, tx, `
		select channel, device, reason from (
			select channel, case when whole_channel then '' else device end as device, reason, since from farm_pauses
			union all
			select channel, '', '', coalesce(answered_at, retry_at) from farm_links where failures >= $2
		) o where exists (
			select from bank_accounts b where b.institution_id = $1 and b.channel = o.channel and o.device in ('', b.device_code))
		group by 1, 2, 3 order by min(since) limit 5`, tx.Institution(), payout.BreakerFailures)
}

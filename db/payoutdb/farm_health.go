package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const maxEvidence = 300

// RecentCalls returns the latest calls about a payout, oldest first.
func RecentCalls(ctx context.Context, tx *db.Tx, id ref.ID) ([]payout.Evidence, error) {
	return db.All[payout.Evidence](ctx, tx, `
		select attempt, purpose, kind, at, last_at, times, request, status, body, detail, reply from (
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

// FarmHistoryOf returns a payout's History.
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
		link, err := health(ctx, tx, channel)
		if err != nil {
			return nil, err
		}
		if len(link.Devices) > 0 {
			links = append(links, link)
		}
	}
	return links, nil
}

// MaxDevicesListed bounds a channel's list. Those in trouble come first.
const MaxDevicesListed = 200

// The zero time.Time, as PostgreSQL writes it.
const never = `'0001-01-01 00:00Z'`

func health(ctx context.Context, tx *db.Tx, channel payout.Channel) (payout.Link, error) {
	link := payout.Link{Channel: channel}
	err := tx.QueryRow(ctx, `
		select coalesce(failures, 0), greatest(retry_at, `+never+`), coalesce(last_failure, ''), coalesce(answered_at, `+never+`),
			coalesce(called_back_at, `+never+`), coalesce(callback_refused_at > $3, false),
			(select count(*) from farm_tasks where channel = $1 and institution_id = $2 and due_at is not null)
		from (select) one left join farm_links on channel = $1`, channel.Code, tx.Institution(), tx.Now.Add(-callbackRest),
	).Scan(&link.Failures, &link.RetryAt, &link.LastFailure, &link.AnsweredAt, &link.CalledBackAt, &link.CallbackRefused, &link.Queued)
	if err != nil {
		return link, err
	}
	link.Devices, err = db.All[payout.Device](ctx, tx, `
		select b.device_code, b.number, coalesce(p.reason, ''), coalesce(p.since, `+never+`), coalesce(p.probes, 0), coalesce(w.waiting, 0),
			coalesce(u.pulled_at, `+never+`), exists (`+openPull+`b.id), coalesce(u.trouble, '{}')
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
		order by p.reason is null, coalesce(u.trouble, '{}') = '{}', b.number limit $3`, tx.Institution(), channel.Code, MaxDevicesListed)
	return link, err
}

// Outage is a reason why some of the institution's payouts cannot go out.
type Outage struct {
	Channel string
	Device  string       // "" for the whole channel
	Pause   payout.Pause // "" for an open breaker
}

// Say puts the outage in words.
func (o Outage) Say() phrase.Message {
	switch {
	case o.Pause == "":
		return phrase.Say("Channel {0} is not answering. Its payouts wait, and go out when it is back.", o.Channel)
	case o.Device == "":
		return phrase.Say("Channel {0} is paused. {1}.", o.Channel, o.Pause)
	default:
		return phrase.Say("Device {0} is paused. {1}.", o.Device, o.Pause)
	}
}

// Outages returns the first few, oldest first. It is cheap enough for every page.
func Outages(ctx context.Context, tx *db.Tx) ([]Outage, error) {
	return db.All[Outage](ctx, tx, `
		select channel, device, reason from (
			select channel, case when whole_channel then '' else device end as device, reason, since from farm_pauses
			union all
			select channel, '', '', coalesce(answered_at, retry_at) from farm_links where failures >= $2
		) o where exists (
			select from bank_accounts b where b.institution_id = $1 and b.channel = o.channel and o.device in ('', b.device_code))
		group by 1, 2, 3 order by min(since) limit 5`, tx.Institution(), payout.BreakerFailures)
}

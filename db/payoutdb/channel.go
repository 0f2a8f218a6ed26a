package payoutdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/site"
)

type channelRow struct {
	Code     string
	Kind     payout.ChannelKind
	Settings string
	Seal     []byte
	Versions db.Versions
}

var (
	channelVersions = db.SelectVersions(`'channel:' || code`)
	selectChannels  = `select code, kind, settings, seal, ` + channelVersions + ` from channels `
)

func (r channelRow) content() seal.Content {
	return seal.Of("channel/1").Text(r.Code).Text(string(r.Kind)).Text(r.Settings)
}

func (r channelRow) open(tx *db.Tx) (payout.Channel, error) {
	if !tx.Keys.Check(r.content(), r.Seal) || !tx.IsLatest(ChannelSubject(r.Code), r.Versions, r.content()) {
		return payout.Channel{}, fault.Invalid(seal.CodeBroken,
			"Channel {0} is stopped: it was changed outside Bursar. Load the site file again.", r.Code)
	}
	channel := payout.Channel{Code: r.Code, Kind: r.Kind}
	if err := json.Unmarshal([]byte(r.Settings), &channel.Settings); err != nil {
		return payout.Channel{}, fmt.Errorf("read the settings of channel %s: %w", r.Code, err)
	}
	return channel, nil
}

// ChannelSubject names a channel in the audit trail.
func ChannelSubject(code string) db.Subject { return db.About("channel", code) }

// SaveChannel stores a channel's settings, unless they are stored already.
func SaveChannel(ctx context.Context, tx *db.Tx, channel payout.Channel) (changed bool, err error) {
	before, err := Channel(ctx, tx, channel.Code)
	known := err == nil
	if known && reflect.DeepEqual(before, channel) {
		return false, nil
	}
	if err != nil && !errors.Is(err, db.ErrNotFound) && fault.Code(err) != seal.CodeBroken {
		return false, err
	}
	settings, err := json.Marshal(channel.Settings)
	if err != nil {
		return false, err
	}
	row := channelRow{Code: channel.Code, Kind: channel.Kind, Settings: string(settings)}
	others, err := OtherUsers(ctx, tx, channel.Code)
	if err != nil {
		return false, err
	}
	fields := site.ChannelFields(channel.Kind)
	var changes []site.FieldChange
	if known {
		changes = fields.Compare(before.Settings, channel.Settings)
	}
	for _, user := range append(others, tx) {
		for _, fact := range fields.Describe(changes) {
			user.Audit(ChannelSubject(row.Code), "channel.changed", phrase.Say("{0}: {1}", fact.Label, fact.Value))
		}
		user.Audit(ChannelSubject(row.Code), "channel.saved", phrase.Say("Channel settings saved: {0}", fields.Say(channel.Settings)))
	}
	_, err = tx.Exec(ctx, `
		insert into channels (code, kind, settings, seal) values ($1, $2, $3, $4)
		on conflict (code) do update set kind = $2, settings = $3, seal = $4`,
		row.Code, row.Kind, row.Settings, tx.Keys.Seal(row.content()))
	if err != nil {
		return false, err
	}
	versions, err := db.Value[db.Versions](ctx, tx, `select `+channelVersions+` from channels where code = $1`, row.Code)
	if err != nil {
		return false, err
	}
	tx.NoteVersion(ChannelSubject(row.Code), versions, row.content())
	return true, applyCurrency(ctx, tx, before, channel)
}

// NoteFirstChannelVersions notes the channels that were stored before versions were.
func NoteFirstChannelVersions(ctx context.Context, tx *db.Tx) error {
	unnoted := selectChannels + `where cardinality(` + channelVersions + `) = 0 order by code`
	if _, err := tx.Exec(ctx, unnoted+` for no key update`); err != nil {
		return err
	}
	rows, err := db.All[channelRow](ctx, tx, unnoted)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if _, err := row.open(tx); err == nil {
			tx.NoteVersion(ChannelSubject(row.Code), nil, row.content())
		}
	}
	return nil
}

// OtherUsers returns the transaction as each other institution that pays through the channel.
func OtherUsers(ctx context.Context, tx *db.Tx, code string) ([]*db.Tx, error) {
	ids, err := db.Values[access.InstitutionID](ctx, tx,
		`select distinct institution_id from bank_accounts where channel = $1 and institution_id <> $2 order by 1`, code, tx.Institution())
	if err != nil {
		return nil, err
	}
	others := make([]*db.Tx, len(ids))
	for i, id := range ids {
		actor := access.System(id)
		actor.Ref = tx.Actor.Ref
		if others[i], err = tx.As(ctx, actor); err != nil {
			return nil, err
		}
	}
	return others, nil
}

// Channel returns the channel with the code, and refuses one whose seal is broken.
func Channel(ctx context.Context, tx *db.Tx, code string) (payout.Channel, error) {
	row, err := db.One[channelRow](ctx, tx, selectChannels+`where code = $1`, code)
	if err != nil {
		return payout.Channel{}, err
	}
	return row.open(tx)
}

// Channels returns the channels of a kind by code, but for any whose seal is broken.
func Channels(ctx context.Context, tx *db.Tx, kind payout.ChannelKind) ([]payout.Channel, error) {
	rows, err := db.All[channelRow](ctx, tx, selectChannels+`where kind = $1 order by code`, kind)
	if err != nil {
		return nil, err
	}
	var channels []payout.Channel
	for _, row := range rows {
		if channel, err := row.open(tx); err == nil {
			channels = append(channels, channel)
		}
	}
	return channels, nil
}

// VerifyChannels is the db.Check of the channels' seals. They are every institution's.
func VerifyChannels(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	rows, err := db.All[channelRow](ctx, tx, selectChannels+`order by code`)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if _, err := row.open(tx); err != nil {
			faults = append(faults, db.Tampered(phrase.Say("Channel {0}", row.Code)).Message)
		}
	}
	return faults, nil
}

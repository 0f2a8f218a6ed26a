package sitedb

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"bursar/domain/seal"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/site"
)

// Links differ from the other sections: both a later file and staff may change their settings. A load takes only
// the values that the file itself has changed since the last load, so it undoes nothing that staff did.

// lastSaid is the field of a remembered entry that holds its settings as the last file gave them.
const lastSaid = "settings"

func (l *loader) saveChannels(ctx context.Context, file *site.Site) error {
	if _, err := unloaded(l, file.Channels); err != nil {
		return err
	}
	for _, channel := range file.Channels {
		if err := l.saveChannel(ctx, channel, file.Institutions); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) saveChannel(ctx context.Context, listed site.Channel, named []site.Institution) error {
	channel := listed.Channel
	current, err := payoutdb.Channel(ctx, l.tx, channel.Code)
	exists := err == nil
	switch {
	case errors.Is(err, db.ErrNotFound) || fault.Code(err) == seal.CodeBroken:
		current = channel
	case err != nil:
		return err
	case current.Kind != channel.Kind:
		return site.Problems{listed.Problem("kind", "staff have added %s as a %s channel, and its kind cannot change.", channel.Code, current.Kind)}
	}
	if channel.Settings, err = merge(ctx, l, listed.Entry, current.Settings, channel.Settings); err != nil {
		return err
	}
	// A broken seal hides what the address was.
	if channel.Kind == payout.ByFarm && (!exists || AddressOf(channel) != AddressOf(current)) {
		if err := l.checkMove(ctx, listed, channel); err != nil {
			return err
		}
	}
	changed, err := payoutdb.SaveChannel(ctx, l.tx, channel)
	if err != nil || !changed {
		return err
	}
	if exists || l.isLoaded(listed.Section, listed.Key) {
		l.changed = append(l.changed, channel.Code)
	}
	return l.checkNamesUsers(ctx, listed, named)
}

// checkNamesUsers refuses a file that changes a channel under an institution which it does not speak for.
func (l *loader) checkNamesUsers(ctx context.Context, listed site.Channel, named []site.Institution) error {
	unnamed, err := db.Values[string](ctx, l.tx, `
		select code from institutions
		where id in (select institution_id from bank_accounts where channel = $1) and code not in (select unnest($2::text[])) order by code`,
		listed.Code, db.Map(named, func(i site.Institution) string { return i.Code }))
	if err != nil || len(unnamed) == 0 {
		return err
	}
	return site.Problems{listed.Problem("code",
		"this changes %s, which %s also uses. Only a file that lists every such institution may change it.", listed.Code, strings.Join(unnamed, ", "))}
}

func (l *loader) saveExchanges(ctx context.Context, exchanges []site.Exchange) error {
	if _, err := unloaded(l, exchanges); err != nil {
		return err
	}
	for _, exchange := range exchanges {
		tx, err := l.enter(ctx, exchange.Institution)
		if err != nil {
			return err
		}
		if err := l.saveExchange(ctx, tx, exchange); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) saveExchange(ctx context.Context, tx *db.Tx, listed site.Exchange) error {
	current, err := billdb.GetLink(ctx, tx)
	if fault.Code(err) == seal.CodeBroken {
		current = listed.Link
	} else if err != nil {
		return err
	}
	link, err := merge(ctx, l, listed.Entry, current, listed.Link)
	if err != nil || link.Portal() {
		return err
	}
	if current.Portal() {
		link = listed.Link // the file has a new address for a link that staff had removed
	}
	changed, err := billdb.Connect(ctx, tx, link)
	if err != nil {
		return err
	}
	if changed && l.isLoaded(listed.Section, listed.Key) {
		l.changed = append(l.changed, listed.Member)
	}
	return nil
}

// merge returns the current settings with the file's changes, and remembers what the file said.
func merge[S any](ctx context.Context, l *loader, entry site.Entry, current, listed S) (merged S, err error) {
	said, err := json.Marshal(listed)
	if err != nil {
		return merged, err
	}
	before, known := l.loaded[entryName{entry.Section, entry.Key}][lastSaid]
	if !known {
		entry.Values[lastSaid] = string(said)
		return listed, nil
	}
	if before == string(said) {
		return current, nil
	}
	_, err = l.tx.Exec(ctx, `update site_entries set fields = fields || jsonb_build_object($3::text, $4::text) where section = $1 and key = $2`,
		entry.Section, entry.Key, lastSaid, string(said))
	if err != nil {
		return merged, err
	}
	return site.Merge(current, []byte(before), said)
}

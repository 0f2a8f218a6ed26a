package monitor

import (
	"maps"
	"time"

	"bursar/domain/phrase"
)

// troubleLingers is how long an alert stays for a trouble that was over before it could be raised, or
// whose server has since gone.
const troubleLingers = 10 * time.Minute

// TroubleLog has each of a server's present troubles, and each past one for as long as staff are to be
// told of it. The zero value has none. It is not safe for concurrent use.
type TroubleLog struct{ episodes map[Kind]episode }

type episode struct {
	began, ended time.Time
	alerted      time.Time // when it first became an alert
}

// Trouble is something that a server says of itself. It stands for so long, unless it is said again.
type Trouble struct {
	Kind    Kind
	Message phrase.Message
	Stands  time.Duration

	episode episode
}

// Has reports whether the server has this trouble now.
func (l *TroubleLog) Has(kind Kind) bool {
	last, known := l.episodes[kind]
	return known && last.ended.IsZero()
}

// Set begins or ends a trouble, and reports whether that is a change.
func (l *TroubleLog) Set(kind Kind, present bool, now time.Time) bool {
	if present == l.Has(kind) {
		return false
	}
	if l.episodes == nil {
		l.episodes = map[Kind]episode{}
	}
	switch last := l.episodes[kind]; {
	case present:
		l.episodes[kind] = episode{began: now}
	case last.alerted.IsZero():
		l.episodes[kind] = episode{began: last.began, ended: now}
	default:
		delete(l.episodes, kind)
	}
	return true
}

// ToAlert returns what the alerts should say, and forgets what has lingered long enough.
func (l *TroubleLog) ToAlert(now time.Time) (troubles []Trouble) {
	maps.DeleteFunc(l.episodes, func(_ Kind, e episode) bool {
		return !e.ended.IsZero() && !e.alerted.IsZero() && now.Sub(e.alerted) > troubleLingers
	})
	for _, kind := range Troubles {
		if e, known := l.episodes[kind]; known {
			troubles = append(troubles, e.trouble(kind, now))
		}
	}
	return troubles
}

func (e episode) trouble(kind Kind, now time.Time) Trouble {
	trouble := Trouble{Kind: kind, Message: kind.Reason(), Stands: troubleLingers, episode: e}
	if e.ended.IsZero() {
		return trouble
	}
	minutes := max(int(e.ended.Sub(e.began).Round(time.Minute)/time.Minute), 1)
	trouble.Message = phrase.Say("This is over, after about {0|minute|minutes}: {1}", minutes, kind.Reason())
	if !e.alerted.IsZero() {
		trouble.Stands -= now.Sub(e.alerted)
	}
	return trouble
}

// NoteAlerted records that what ToAlert returned has become alerts. A trouble that has begun or ended
// since is still to be told.
func (l *TroubleLog) NoteAlerted(troubles []Trouble, now time.Time) {
	for _, trouble := range troubles {
		if e := trouble.episode; e.alerted.IsZero() && l.episodes[trouble.Kind] == e {
			e.alerted = now
			l.episodes[trouble.Kind] = e
		}
	}
}

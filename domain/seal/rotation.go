package seal

import (
	"fmt"
	"slices"
)

// Rotated returns the keyring with a new sealing key. The others still check until it is Retiring.
func (k *Keyring) Rotated() (*Keyring, error) {
	if len(k.sealing) == maxSealingKeys {
		return nil, fmt.Errorf("a keyring holds at most %d sealing keys", maxSealingKeys)
	}
	next := k.secrets
	next.Sealing = append(slices.Clone(next.Sealing), randomKey())
	return newKeyring(next), nil
}

// Retiring returns the keyring in which only the newest key vouches for anything. A seal by
// another then counts only if it is countersigned.
func (k *Keyring) Retiring() *Keyring {
	next := k.secrets
	next.Retired = append(slices.Clone(next.Retired), len(k.sealing)-1)
	return newKeyring(next)
}

// Retired counts the keys, from the first, that no longer vouch for anything.
func (k *Keyring) Retired() int {
	if len(k.secrets.Retired) == 0 {
		return 0
	}
	return slices.Max(k.secrets.Retired)
}

// Follows reports whether the keyring is another, or came of it by rotations.
func (k *Keyring) Follows(earlier *Keyring) bool {
	probe := Of("probe")
	return k.fits(probe, earlier.Seal(probe)) && k.Retired() >= earlier.Retired()
}

// AsOf returns the keyring that trusts what was trusted when there were so many sealing keys.
func (k *Keyring) AsOf(sealingKeys int) *Keyring {
	then := k.secrets
	then.Retired = slices.DeleteFunc(slices.Clone(then.Retired), func(retired int) bool { return retired >= sealingKeys })
	return newKeyring(then)
}

// Countersign returns a stored seal with the newest key's proof that it was there before the
// rotation. That needs no content, and repairs nothing: a seal that did not fit still does not,
// and one that is already refused is returned as it is.
func (k *Keyring) Countersign(seal []byte) []byte {
	if !k.inForce(seal) {
		return seal
	}
	return slices.Concat(seal[:sealBytes], k.Seal(countersigned(seal)))
}

// inForce reports whether a key that is not retired made the seal, or countersigned it.
func (k *Keyring) inForce(seal []byte) bool {
	if len(seal) != sealBytes && len(seal) != 2*sealBytes {
		return false
	}
	retired, counter := k.Retired(), seal[sealBytes:]
	return int(seal[0]) >= retired || len(counter) > 0 && int(counter[0]) >= retired && k.fits(countersigned(seal), counter)
}

func countersigned(seal []byte) Content { return Of("countersign/1").Bytes(seal[:sealBytes]) }

package ledger_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/seal"
)

// unsealed changes each field of a record in turn, and names those that leave its content as it was.
func unsealed[R any](record R, content func(R) []byte) (names []string) {
	was := content(record)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[R]()) {
		if field.Anonymous {
			continue
		}
		changed := record
		switch value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index); {
		case value.CanInt():
			value.SetInt(1)
		case value.Kind() == reflect.String:
			value.SetString("x")
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		case value.Kind() == reflect.Array:
			value.Index(0).SetUint(1)
		default:
			value.Set(reflect.ValueOf(time.Unix(1, 0)))
		}
		if bytes.Equal(was, content(changed)) {
			names = append(names, field.Name)
		}
	}
	return names
}

func content[R interface{ Content() seal.Content }](record R) []byte { return record.Content() }

// A new field fails this test until it is sealed, or named here.
func TestSealsCoverEveryFieldButThese(t *testing.T) {
	assert.Equal(t, []string{"Holds", "Broken"}, unsealed(ledger.Account{}, content), "holds have seals of their own")
	assert.Empty(t, unsealed(ledger.Hold{}, content))
	assert.Equal(t, []string{"Broken", "PaidAfterAll"}, unsealed(ledger.Transaction{}, content), "these are worked out as it is read")
	assert.Equal(t, []string{"Hash"}, unsealed(ledger.Entry{}, func(e ledger.Entry) []byte { return e.Link(nil) }))
	assert.Equal(t, []string{"Institution"}, unsealed(ledger.BankAccount{}, content), "db.Seals adds it")
	assert.Equal(t, []string{"Memo", "DueOn", "No", "MadeOn", "Maker", "ReceivedOn", "Broken"}, unsealed(ledger.Receipt{}, content),
		"these do not decide who gets which money")
}

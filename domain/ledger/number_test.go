package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
	"bursar/domain/ledger"
)

func TestANewNumberMustNotPassForAnother(t *testing.T) {
	for number, code := range map[string]string{
		"1002": "", "10010": "", "1001": ledger.CodeDuplicateAccount, "01001": "lost_zeros", "a7": "lost_zeros", "..": "invalid_number",
	} {
		numbers := ledger.NumbersOf([]string{"1001", "A7"})
		assert.Equal(t, code, fault.Code(numbers.Add(number)), number)
		assert.Error(t, numbers.Add(number), "%s a second time", number)
	}
}

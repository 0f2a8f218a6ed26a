package seal_test

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Every stored seal depends on these bytes.
func TestTheEncodingIsFixed(t *testing.T) {
	content := seal.Of("a/1").Int(-2).Bool(true).Bool(false).Bytes([]byte{0xAB}).ID(ref.ID{15: 9})
	assert.Equal(t, "0000000000000003"+"612f31"+"fffffffffffffffe"+"01"+"00"+"0000000000000001"+"ab"+"00000000000000000000000000000009",
		hex.EncodeToString(content))
	assert.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", hex.EncodeToString(seal.Content("abc").Hash()))
}

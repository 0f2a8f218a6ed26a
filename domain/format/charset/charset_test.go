package charset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
)

func decode(t *testing.T, data string, stated charset.Encoding) string {
	t.Helper()
	text, _, err := charset.Decode([]byte(data), stated)
	assert.NoError(t, err)
	return string(text)
}

func TestDecodeTellsTheEncoding(t *testing.T) {
	const chinese = "交易日期,金额,余额,户名\n2026-12-01,5.00,5.00,张三\n2026-12-02,5.00,10.00,𠮷喆"
	for _, test := range []struct {
		writer encoding.Encoding
		text   string
		want   charset.Encoding
	}{
		{unicode.UTF8, "Date,Amount", charset.UTF8},
		{unicode.UTF8, chinese, charset.UTF8},
		{unicode.UTF8BOM, chinese, charset.UTF8},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), chinese, charset.UTF16LE},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), chinese, charset.UTF16BE},
		{simplifiedchinese.GB18030, chinese, charset.GB18030},
		{charmap.Windows874, "วันที่,จำนวนเงิน,ยอดเงินคงเหลือ\n1 ธ.ค. 2569", charset.Thai},
	} {
		encoded, err := test.writer.NewEncoder().Bytes([]byte(test.text))
		require.NoError(t, err)
		text, used, err := charset.Decode(encoded, "")
		require.NoError(t, err, test.writer)
		assert.Equal(t, test.text, string(text), test.writer)
		assert.Equal(t, test.want, used, test.writer)
	}
}

func TestAStatedEncodingReadsWhatIsTooShortToTell(t *testing.T) {
	encoded, err := simplifiedchinese.GB18030.NewEncoder().String("1,王五𠮷")
	require.NoError(t, err)
	for _, name := range []charset.Encoding{charset.GB18030, "GBK", "gb2312"} {
		assert.Equal(t, "1,王五𠮷", decode(t, encoded, name))
	}
	_, _, err = charset.Decode([]byte(encoded), "klingon")
	assert.Equal(t, "invalid_encoding", fault.Code(err))
	for _, offered := range charset.Encodings {
		parsed, err := charset.Parse(string(offered))
		require.NoError(t, err)
		assert.Equal(t, offered, parsed)
	}
}

func TestACharacterCutInHalfSpoilsOnlyItself(t *testing.T) {
	assert.Equal(t, "交易日期,生活\ufffd,5", decode(t, "交易日期,生活"+"费"[:1]+",5", charset.UTF8))
}

func TestClean(t *testing.T) {
	assert.Equal(t, "Zoë 张 三", charset.Clean(" Zoe\u0308\x00\r\n张\u3000三\u200b\t"))
}

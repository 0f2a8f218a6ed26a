package charset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"bursar/domain/charset"
)

func TestDecodeTellsTheEncoding(t *testing.T) {
	chinese := []string{"交易日期,金额,余额\n2026-12-01,5.00,张三", "Date,Name\n2026-12-01,王五", "Date,Name\n1,李四\n2,赵六", "日期,户名\n1,𠮷喆"}
	for _, test := range []struct {
		encoding encoding.Encoding
		texts    []string
	}{
		{unicode.UTF8BOM, chinese},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), chinese},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), chinese},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), chinese[:3]},
		{simplifiedchinese.GB18030, chinese},
		{charmap.Windows874, []string{"วันที่,จำนวนเงิน,ยอดเงินคงเหลือ\n1 ธ.ค. 2569", "Date,Details\n1,ค่าธรรมเนียม\n2,โอน", "Date,Details\n1,ฝากเงิน"}},
		{charmap.Windows1252, []string{"Date,Name\n1,Müller €5", "1,Café"}},
		{charmap.ISO8859_2, []string{`<?xml version="1.0" encoding="ISO-8859-2"?><a>Łódź</a>`}},
	} {
		for _, text := range test.texts {
			encoded, err := test.encoding.NewEncoder().String(text)
			require.NoError(t, err)
			assert.Equal(t, text, string(charset.Decode([]byte(encoded))), test.encoding)
		}
	}
}

func TestACharacterCutInHalfSpoilsOnlyItself(t *testing.T) {
	assert.Equal(t, "交易日期,生活\ufffd,5", string(charset.Decode([]byte("交易日期,生活"+"费"[:1]+",5"))))
}

func TestClean(t *testing.T) {
	assert.Equal(t, "Zoë 张 三", charset.Clean(" Zoe\u0308\x00\r\n张\u3000三\u200b\t"))
}

package bankfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/format/bankfile"
)

func mt940File(lines, closing string) string {
	return ":20:1\n:25:1000000001\n:60F:C261130CNY100,\n" + lines + "\n:62F:C261231CNY" + closing + "\n-\n"
}

func TestMT940(t *testing.T) {
	five := mt940File(":61:261201D5,NMSC", "95,")
	for name, test := range map[string][2]string{
		"booked in the year before": {mt940File(":61:2601021231C5,00NMSCNONREF", "105,"), "2025-12-31 5.00"},
		"booked in the year after":  {mt940File(":61:2512310102C5,00NMSCNONREF", "105,"), "01-02 5.00"},
		"the 30th of February":      {mt940File(":61:260230D5,NCHG", "95,"), "02-28 -5.00"},
		"reversals and funds codes": {mt940File(":61:261201RC1,NTRF\n:61:261201RDY2,NTRF\n:61:261201CR4,NTRF", "105,"), "12-01 -1.00, 12-01 2.00, 12-01 4.00"},
		"a memo like a tag":         {mt940File(":61:261201D5,NMSC\n:86:at\n:12:30", "95,"), "12-01 -5.00"},
		"a line broken in two":      {mt940File(":61:2612011201CR\n5,00N062NONREF", "105,"), "12-01 5.00"},
		"a short type":              {mt940File(":61:261201DF5,00S   X\n:NS:01rent\n:61:261201D1,NOV\n:61:261201D1,", "93,"), "12-01 -5.00, 12-01 -1.00, 12-01 -1.00"},
		"old line ends":             {strings.ReplaceAll(five, "\n", "@@"), "12-01 -5.00"},
		"a gap between two":         {five + five, "12-01 -5.00 / 12-01 -5.00, ?"},
		"balances that differ":      {mt940File(":61:261201D5,NMSC", "96,"), "12-01 -5.00, !"},
		"cut short":                 {five[:strings.Index(five, ":62F")], "12-01 -5.00, !"},
		"a third decimal":           {mt940File(":61:261201D5,001NMSC", "95,"), "invalid_amount"},
		"two marks":                 {mt940File(":61:261201D1.005,00NMSC", "95,"), "invalid_amount"},
		"a letter in the amount":    {mt940File(":61:261201D5O,00NMSC", "95,"), "invalid_line"},
		"no such day":               {mt940File(":61:261301D5,NMSC", "95,"), "invalid_date"},
		"an interim report":         {":20:1\n:25:1\n:34F:CNY0,\n:61:261201D5,NMSC", "unknown_format"},
	} {
		assert.Equal(t, test[1], outcome(test[0], bankfile.Options{}), name)
	}
}

func TestMT940Descriptions(t *testing.T) {
	padding := strings.Repeat("x", 60)
	for text, want := range map[string]string{
		"rent\nfor May":          "|||rent for May",
		padding + "44010\n00001": "|||" + padding + "4401000001",
		"166?00GIRO?20EREF+P-7?21SVWZ+re\nnt?31DE01?32Zhang ?33San":  "Zhang San|DE01|P-7|GIRO EREF+P-7SVWZ+rent",
		"/EREF/P-7//CNTP/NL01/EXAMNL2A/Zhang San///REMI/USTD//rent/": "Zhang San|NL01|P-7|rent",
		"/BENM//NAME/Prison/ORDP//NAME/Zhang San/REMI/rent":          "Zhang San|||rent",
		padding + "44010  \n00001  ":                                 "|||" + padding + "4401000001",
		padding + "4401 \n200":                                       "|||" + padding + "4401 200",
		"/REMI/for 44010   \n00001":                                  "|||for 4401000001",
		"for 4401000001  \n200":                                      "|||for 4401000001 200",
		"for 4401000001 /ID/7":                                       "|||for 4401000001 /ID/7",
	} {
		line := linesOf(t, mt940File(":61:261201C5,NTRFNONREF\n:86:"+text, "105,")+":86:about the statement")[0]
		assert.Equal(t, want, strings.Join([]string{line.Name, line.Account, line.Reference, line.Memo}, "|"))
	}
}

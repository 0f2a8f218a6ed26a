package bankfile_test

import (
	"archive/zip"
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/sheet/sheettest"
)

const oneLine = "日期,金额\n2026-12-03,-7"

func TestArchiveOfStatements(t *testing.T) {
	file, err := bankfile.Statements(sheettest.ZIP(
		"a/", "", "a/\xb6\xd4\xd5\xcb\xb5\xa5.csv", oneLine, "__MACOSX/a/._b.xlsx", "\x00\x05", "a/.DS_Store", "\x00", "Thumbs.db", "\x00",
		"b.xlsx", workbook(t, "日期,金额|D2,-6", ""), "c.sta", mt940File(":61:261201D5,NMSC", "95,"),
	), bankfile.Options{})
	require.NoError(t, err)
	var got []string
	for _, member := range file.Parts() {
		got = append(got, member.Name+" "+member.Format+" "+outline(member))
	}
	assert.Equal(t, []string{"c.sta MT940 12-01 -5.00", "b.xlsx XLSX 12-02 -6.00", "a/对账单.csv CSV 12-03 -7.00"}, got)
}

func TestArchiveRefusals(t *testing.T) {
	claiming := func(header zip.FileHeader) []byte {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		content, err := archive.CreateRaw(&header)
		require.NoError(t, err)
		_, err = content.Write([]byte(oneLine))
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		return file.Bytes()
	}
	good := sheettest.ZIP("a.csv", oneLine)
	for _, c := range []struct {
		data       []byte
		code, text string
	}{
		{sheettest.ZIP("a.csv", oneLine, "b.csv", oneLine+"\n2026-12-04,abc"), "invalid_amount", "b.csv: Row 3"},
		{sheettest.ZIP("a.csv", "日期,甲\n2026-12-01,5"), "unknown_columns", "a.csv: "},
		{sheettest.ZIP("a.csv", oneLine, "more.zip", string(good)), "nested_archive", "more.zip: "},
		{sheettest.ZIP("a.sta", ":20:1\n:25:1\n:34F:CNY0,\n:61:261201D5,NMSC"), "unknown_format", "MT942"},
		{sheettest.ZIP("a/", ""), "empty_file", "no files"},
		{sheettest.ZIP(slices.Repeat([]string{"a.csv", ""}, bankfile.MaxMembers+1)...), "too_many_members", "400"},
		{good[:len(good)-9], "damaged_file", "cut short"},
		{claiming(zip.FileHeader{Name: "a.csv", UncompressedSize64: bankfile.MaxBytes + 1}), "file_too_large", "256 MB"},
		{claiming(zip.FileHeader{Name: "a.csv", UncompressedSize64: 3, CompressedSize64: uint64(len(oneLine))}), "damaged_file", "a.csv: "},
		{claiming(zip.FileHeader{Name: "a.csv", Flags: 1}), "encrypted_file", "password"},
	} {
		_, err := bankfile.Statements(c.data, bankfile.Options{})
		assert.Equal(t, c.code, fault.Code(err))
		assert.ErrorContains(t, err, c.text)
	}
}

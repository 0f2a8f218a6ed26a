package ledger

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var wingNumber = regexp.MustCompile(`[0-9]{1,6}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]`)

// CompareWings orders wings as people count them: 二监区 before 三监区, and Wing 2 before Wing 10.
func CompareWings(a, b string) int {
	return cmp.Or(cmp.Compare(wingKey(a), wingKey(b)), cmp.Compare(a, b))
}

func wingKey(name string) string {
	return wingNumber.ReplaceAllStringFunc(name, func(written string) string {
		number, _ := strconv.Atoi(written) // zero for Chinese numerals
		for _, numeral := range written {
			if numeral == '十' {
				number = max(number, 1) * 10
			} else if at := strings.IndexRune("一二三四五六七八九", numeral); at >= 0 {
				number += at/len("一") + 1
			}
		}
		return fmt.Sprintf("%06d", number)
	})
}

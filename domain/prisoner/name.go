package prisoner

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mozillazg/go-pinyin"

	"bursar/domain/format/charset"
)

// NameQuery is what a clerk typed to find a prisoner.
type NameQuery struct {
	folded string
	pinyin string // folded, with v for ü
}

// ParseNameQuery reads part of a number or a name, or the start of a name in pinyin.
func ParseNameQuery(typed string) NameQuery {
	return NameQuery{folded: charset.Fold(typed), pinyin: strings.ReplaceAll(charset.Fold(typed), "ü", "v")}
}

// Matches reports whether the query finds the prisoner.
func (q NameQuery) Matches(number, name string) bool {
	return strings.Contains(strings.ToLower(number), q.folded) || strings.Contains(charset.Fold(name), q.folded) || q.spells(name)
}

// spells lets each character take any start of one of its readings, so zs, zhs,
// zhangs and zhangsan all spell 张三.
func (q NameQuery) spells(name string) bool {
	reached := []int{0} // how much of the query the characters so far can have taken
	for _, character := range name {
		if !unicode.Is(unicode.Han, character) {
			continue
		}
		var next []int
		for _, at := range reached {
			for _, reading := range readings(character) {
				for n := 0; n < len(reading) && q.pinyin[at+n] == reading[n]; n++ {
					if at+n+1 == len(q.pinyin) {
						return true
					}
					next = append(next, at+n+1)
				}
			}
		}
		if len(next) == 0 {
			return false
		}
		slices.Sort(next)
		reached = slices.Compact(next)
	}
	return false
}

// inNames has the characters that names read in more than one way, or not in the
// commonest. The dictionary's own further readings are mostly archaic, and would
// find 王 under y.
var inNames = map[rune]string{
	'曾': "zeng ceng", '单': "shan dan chan", '解': "xie jie", '仇': "qiu chou", '区': "ou qu", '查': "zha cha",
	'朴': "piao pu", '乐': "yue le", '覃': "qin tan", '翟': "zhai di", '盖': "ge gai", '缪': "miao mou", '尉': "yu wei",
	'长': "chang zhang", '重': "chong zhong", '沈': "shen", '秘': "bi mi", '折': "she zhe", '种': "chong zhong",
	'员': "yun yuan", '召': "shao zhao", '繁': "po fan", '隗': "kui wei", '句': "gou ju", '黑': "he hei", '万': "wan mo",
	'俟': "qi si", '朝': "chao zhao", '行': "xing hang", '柏': "bai bo", '晟': "sheng cheng", '茜': "qian xi",
	'都': "du dou", '藏': "zang cang", '祭': "zhai ji", '洗': "xian xi", '郇': "xun huan", '宓': "mi fu", '乜': "nie mie",
	'谌': "chen shen", '蔚': "yu wei", '粘': "nian zhan", '澹': "tan dan", '阚': "kan", '莘': "shen xin", '传': "chuan",
	'單': "shan dan chan", '區': "ou qu", '樂': "yue le", '蓋': "ge gai", '繆': "miao mou", '長': "chang zhang",
}

var readingsCache sync.Map // of rune to []string; the dictionary's look-up runs regular expressions

func readings(character rune) []string {
	if found, ok := readingsCache.Load(character); ok {
		return found.([]string)
	}
	found := append(strings.Fields(inNames[character]), pinyin.SinglePinyin(character, pinyin.NewArgs())...)
	for _, reading := range found {
		if strings.Contains(reading, "v") { // 吕 is typed lv or lu
			found = append(found, strings.ReplaceAll(reading, "v", "u"))
		}
	}
	readingsCache.Store(character, found)
	return found
}

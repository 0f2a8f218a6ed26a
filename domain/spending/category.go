// Package spending names what prisoners spend their money on.
package spending

import (
	"strings"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Category is what a purchase or a charge was for. It is stored, and sent by tills.
type Category string

// The categories. The zero value is the canteen's goods at large.
const (
	Canteen Category = ""
	Food    Category = "food"
	Daily   Category = "daily"
	Books   Category = "books"
	Postage Category = "postage"
	Phone   Category = "phone"
	Medical Category = "medical"
)

// Named lists the categories other than Canteen.
var Named = []Category{Food, Daily, Books, Postage, Phone, Medical}

var categories = map[Category]struct {
	label phrase.Text
	names []string // as lists spell it
}{
	Canteen: {"Canteen goods", []string{"canteen", "超市", "供应站商品", "超市商品", "购物", "小卖部"}},
	Food:    {"Food", []string{"食品", "水果", "加餐"}},
	Daily:   {"Daily necessities", []string{"日用品", "生活用品"}},
	Books:   {"Books and study", []string{"书籍", "书报", "书报学习", "文具"}},
	Postage: {"Postage", []string{"邮资", "邮费"}},
	Phone:   {"Phone calls", []string{"电话", "电话费", "话费", "亲情电话"}},
	Medical: {"Medical care", []string{"医疗", "医疗费", "医药费", "药品"}},
}

// Label names the category for people. It is empty for a code that is none.
func (c Category) Label() phrase.Text { return categories[c].label }

// IsService reports whether it is charged for, and not bought at the canteen.
func (c Category) IsService() bool { return c == Postage || c == Phone || c == Medical }

// Check refuses a code that is no category.
func (c Category) Check() error {
	if c.Label() == "" {
		return errUnknown
	}
	return nil
}

var errUnknown = fault.Invalid("invalid_category", "This is not a category. Use food, daily, books, postage, phone or medical.").On("category")

// ParseCategory reads a category by its code, or its name in either language.
func ParseCategory(text string) (Category, error) {
	for category, known := range categories {
		for _, name := range append([]string{string(category), string(known.label)}, known.names...) {
			if strings.EqualFold(name, text) {
				return category, nil
			}
		}
	}
	return "", errUnknown
}

// Takings is what the canteen account took in one category over a period.
type Takings struct {
	Category  Category
	Count     int
	Sold      money.Amount
	GivenBack money.Amount // by refunds and reversals in the period
}

// Net is what is left for suppliers.
func (t Takings) Net() money.Amount { return t.Sold - t.GivenBack }

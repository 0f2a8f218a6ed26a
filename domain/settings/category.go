package settings

import (
	"regexp"
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Category is the code of what a purchase or a charge was for. It is stored, and sent by tills.
type Category string

// The categories that every site has. The zero value is the canteen's goods at large.
const (
	Canteen Category = ""
	Food    Category = "food"
	Daily   Category = "daily"
	Books   Category = "books"
	Postage Category = "postage"
	Phone   Category = "phone"
	Medical Category = "medical"
)

// House is a kind of house account that receives what prisoners spend.
type House string

// The house accounts that a category can name.
const (
	ToCanteen  House = "canteen"
	ToPhone    House = "phone"
	ToMedical  House = "medical"
	ToServices House = "services"
)

// houses lists them all.
var houses = []House{ToCanteen, ToPhone, ToMedical, ToServices}

// CategoryDefinition is a category as a site sets it.
type CategoryDefinition struct {
	Code Category `json:"code"`
	Name string   `json:"name"`
	// Spellings are the other names under which lists give it.
	Spellings []string `json:"spellings,omitempty"`
	House     House    `json:"house"`
}

var standard = []struct {
	code      Category
	label     phrase.Text
	house     House
	spellings []string
}{
	{Canteen, "Canteen goods", ToCanteen, []string{"canteen", "超市", "供应站商品", "超市商品", "购物", "小卖部", "香烟", "烟草", "饮料", "百货"}},
	{Food, "Food", ToCanteen, []string{"食品", "水果", "加餐"}},
	{Daily, "Daily necessities", ToCanteen, []string{"日用品", "生活用品"}},
	{Books, "Books and study", ToCanteen, []string{"书籍", "书报", "书报学习", "文具"}},
	{Postage, "Postage", ToServices, []string{"邮资", "邮费"}},
	{Phone, "Phone calls", ToPhone, []string{"电话", "电话费", "话费", "亲情电话"}},
	{Medical, "Medical care", ToMedical, []string{"医疗", "医疗费", "医药费", "药品"}},
}

// Categories are a site's own. They add to the standard ones, and overrule those of the same code.
type Categories []CategoryDefinition

// Named lists every category but Canteen.
func (own Categories) Named() (codes []Category) {
	for _, one := range standard[1:] {
		codes = append(codes, one.code)
	}
	for _, one := range own {
		if !slices.Contains(codes, one.Code) {
			codes = append(codes, one.Code)
		}
	}
	return codes
}

func (own Categories) find(code Category) (phrase.Message, House) {
	for _, one := range own {
		if one.Code == code {
			return phrase.Literal(one.Name), one.House
		}
	}
	for _, one := range standard {
		if one.code == code {
			return phrase.Say(one.label), one.house
		}
	}
	return phrase.Literal(string(code)), ""
}

// Name names a category for people. One that the site has since removed goes by its code.
func (own Categories) Name(code Category) phrase.Message {
	name, _ := own.find(code)
	return name
}

// Choice is a category with its name, as a form offers it.
func (own Categories) Choice(code Category) (Category, phrase.Message) { return code, own.Name(code) }

// House returns the account that receives a category's money, and refuses a code that is none.
func (own Categories) House(code Category) (House, error) {
	if _, house := own.find(code); house != "" {
		return house, nil
	}
	return "", own.unknown()
}

func (own Categories) unknown() error {
	var codes []string
	for _, code := range own.Named() {
		codes = append(codes, string(code))
	}
	return fault.Invalid("invalid_category", "This is not a category. Use one of {0}, or add it to the settings.", strings.Join(codes, ", ")).On("category")
}

// Parse reads a category by its code, its name or another spelling. The site's own come first.
func (own Categories) Parse(text string) (Category, error) {
	is := func(name string) bool { return strings.EqualFold(name, text) }
	for _, one := range own {
		if slices.ContainsFunc(one.names(), is) {
			return one.Code, nil
		}
	}
	for _, one := range standard {
		if is(string(one.code)) || is(string(one.label)) || slices.ContainsFunc(one.spellings, is) {
			return one.code, nil
		}
	}
	return "", own.unknown()
}

func (d CategoryDefinition) names() []string {
	return append([]string{string(d.Code), d.Name}, d.Spellings...)
}

// Limits on a site's categories.
const (
	MaxCategories         = 100
	MaxSpellings          = 30
	MaxCategoryNameLength = 40
)

// SpellingSeparators part the names of a category where it is typed on one line, so no name holds one.
const SpellingSeparators = "=＝,，、"

var wellFormed = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)

// Check refuses categories that are incomplete, or that a list could not tell apart.
func (own Categories) Check() error {
	if len(own) > MaxCategories {
		return fault.Invalid("invalid_setting", "Give at most {0} categories.", MaxCategories)
	}
	owners := map[string]int{}
	for _, one := range standard[1:] {
		owners[string(one.code)] = slices.IndexFunc(own, func(d CategoryDefinition) bool { return d.Code == one.code })
	}
	for at, one := range own {
		if err := one.check(); err != nil {
			return err
		}
		for _, name := range one.names() {
			if owner, taken := owners[strings.ToLower(name)]; taken && owner != at {
				return fault.Invalid("invalid_setting", "“{0}” names two categories.", name)
			}
			owners[strings.ToLower(name)] = at
		}
	}
	return nil
}

func (d CategoryDefinition) check() error {
	switch {
	case !wellFormed.MatchString(string(d.Code)):
		return fault.Invalid("invalid_setting", "“{0}” cannot be a category’s code. Use up to 32 small letters, digits and _, starting with a letter.", string(d.Code))
	case !slices.Contains(houses, d.House):
		return fault.Invalid("invalid_setting", "The account of “{0}” must be canteen, phone, medical or services.", string(d.Code))
	}
	for _, name := range d.names() {
		if fault.RequireText("", name, MaxCategoryNameLength) != nil || strings.ContainsAny(name, SpellingSeparators+"\n") || len(d.Spellings) > MaxSpellings {
			return fault.Invalid("invalid_setting", "“{0}” needs a name, and may have {1} other spellings. Each has up to {2} characters, and no comma or =.",
				string(d.Code), MaxSpellings, MaxCategoryNameLength)
		}
	}
	return nil
}

// Takings is what a house account took in one category over a period.
type Takings struct {
	Category  Category
	Count     int
	Sold      money.Amount
	GivenBack money.Amount // by refunds and reversals in the period
}

// Net is what is left for suppliers.
func (t Takings) Net() money.Amount { return t.Sold - t.GivenBack }

package site

import (
	"regexp"

	"golang.org/x/text/width"

	"bursar/domain/fault"
)

var codePattern = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]{0,39}$`)

// ParseCode reads the code or number by which a part of a site is known, in a file or on a page.
func ParseCode(text string) (string, error) {
	if text = width.Fold.String(text); !codePattern.MatchString(text) {
		return "", fault.Invalid("invalid_code", "“{0}” must be up to 40 letters, digits, - and _, with no spaces.", text)
	}
	return text, nil
}

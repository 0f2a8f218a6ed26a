package site

import (
	"regexp"
	"strings"

	"bursar/domain/fault"
)

// No refusal here quotes the value: what was put there by mistake may be a secret.

// ParseBaseURL reads the address of Farm or of the bill exchange.
func ParseBaseURL(text string) (string, error) {
	if _, ok := parseAddress(text); !ok {
		return "", fault.Invalid("invalid_address", "This must be an address like https://farm.example, with no password or query.")
	}
	return strings.TrimRight(text, "/"), nil
}

var (
	variablePattern = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	linkKeyPattern  = regexp.MustCompile(`^(FARM|EXCHANGE)_([A-Z0-9_]+_)?KEY$`)
)

// parseVariable reads the name of the variable that holds a link's key.
func parseVariable(text string) (string, error) {
	if !variablePattern.MatchString(text) {
		return "", fault.Invalid("invalid_variable", "This must be the name of an environment variable, like FARM_API_KEY, and not the key itself.")
	}
	return text, nil
}

// CheckLink judges a link that staff ask for. The variable's value is sent to the address, so neither is theirs
// to choose freely: they could otherwise have the server post any of its secrets anywhere.
func (l AllowList) CheckLink(baseURL, keyVariable string) error {
	if !linkKeyPattern.MatchString(keyVariable) {
		return fault.Invalid("invalid_variable", "The name must begin with FARM_ or EXCHANGE_, and end with _KEY.").On("api_key_env")
	}
	return fault.On("base_url", l.Check(baseURL))
}

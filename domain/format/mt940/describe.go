package mt940

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"bursar/domain/format/charset"
	"bursar/domain/statement"
)

// lineWidth is where a bank breaks field 86, even inside a word or a number.
const lineWidth = 65

var (
	numbered    = regexp.MustCompile(`^(?:\d{3})?.{0,4}?([?<>~^])\d\d`)
	codeWord    = regexp.MustCompile(`/(EREF|PREF|MARF|IREF|CSID|CNTP|REMI|NAME|IBAN|BIC|ORDP|BENM|TRTP|RTRN|ADDR|ISDT|PURP|ULTC|ULTD|ID|SVCL|OCMT|CHGS|EXCH|ACCW|ACCT)/`)
	sepaPurpose = regexp.MustCompile(`EREF\+(.*?)(?:[A-Z]{4}\+|$)`)
)

// describe adds field 86 to a line. It is free text, or parts that are numbered
// as in Germany (?20) or named as in the Netherlands and by SWIFT (/REMI/).
func describe(line *statement.Line, text string) {
	text = strings.TrimSuffix(strings.TrimSpace(text), "\n-")
	joined := unwrap(text, "")
	var memo string
	if found := numbered.FindStringSubmatch(joined); found != nil && (found[1] == "?" || strings.Count(joined, found[1]) > 1) {
		memo = readNumbered(line, strings.Split(joined, found[1]))
	} else if strings.HasPrefix(strings.TrimLeft(joined, "0123456789"), "/") && codeWord.MatchString(joined) {
		memo = readNamed(line, joined)
	} else {
		memo = unwrap(text, " ")
	}
	line.Memo = statement.JoinMemo(line.Memo, charset.Clean(memo))
}

// unwrap joins a field's lines, with the gap after one that the bank did not break for
// its length. Spaces past the full width are padding, and so are those that end a
// short line inside a number.
func unwrap(text, gap string) string {
	var memo strings.Builder
	parts := strings.Split(text, "\n")
	for at, part := range parts {
		bare := strings.TrimRight(part, " \t")
		switch {
		case isFull(bare):
			memo.WriteString(bare)
		case isFull(part):
			memo.WriteString(part)
		case at+1 < len(parts) && bare != "" && startsWithDigit(bare[len(bare)-1:]) && startsWithDigit(parts[at+1]):
			memo.WriteString(bare + gap)
		default:
			memo.WriteString(part + gap)
		}
	}
	return memo.String()
}

// isFull allows for banks that count bytes or characters, with the tag or without.
func isFull(part string) bool {
	full := func(length int) bool { return length == lineWidth || length == lineWidth-len(":86:") }
	return full(len(part)) || full(utf8.RuneCountInString(part))
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func readNumbered(line *statement.Line, parts []string) (memo string) {
	var kind, purpose, name, account string
	for _, part := range parts[1:] {
		switch code, value := part[:min(2, len(part))], part[min(2, len(part)):]; {
		case code == "00":
			kind = value
		case code == "31" || code == "38":
			account = value
		case code == "32" || code == "33":
			name += value
		case len(code) < 2 || strings.Trim(code, "0123456789") != "": // the mark was part of the text
			purpose += " " + part
		case code[0] == '2' || code[0] == '6':
			purpose += value
		}
	}
	line.Name, line.Account = cmp.Or(charset.Clean(name), line.Name), cmp.Or(unlessFiller(account), line.Account)
	if found := sepaPurpose.FindStringSubmatch(purpose); found != nil {
		line.Reference = cmp.Or(unlessFiller(found[1]), line.Reference)
	}
	return kind + " " + purpose
}

func readNamed(line *statement.Line, text string) (memo string) {
	spans := codeWord.FindAllStringSubmatchIndex(text, -1)
	memo = text[:spans[0][0]]
	ours := false // the parts that follow describe our side
	for at, span := range spans {
		end := len(text)
		if at+1 < len(spans) {
			end = spans[at+1][0]
		}
		word, raw := text[span[2]:span[3]], text[span[1]:end]
		value := charset.Clean(strings.Trim(raw, "/"))
		if word == "ORDP" || word == "BENM" {
			both := strings.Contains(text, "/ORDP/") && strings.Contains(text, "/BENM/")
			ours = both && (word == "BENM") == (line.Amount > 0)
		}
		switch word {
		case "EREF":
			line.Reference = cmp.Or(unlessFiller(value), line.Reference)
		case "NAME", "ORDP", "BENM":
			if !ours {
				line.Name = cmp.Or(line.Name, value)
			}
		case "IBAN", "ACCW", "ACCT":
			if !ours {
				line.Account = cmp.Or(line.Account, value)
			}
		case "CNTP": // account/BIC/name/town
			parts := strings.Split(raw+"//", "/")
			line.Account, line.Name = charset.Clean(parts[0]), charset.Clean(parts[2])
		case "RTRN":
			line.Reversal, memo = true, memo+" "+value
		case "REMI":
			memo += " " + strings.TrimPrefix(strings.TrimPrefix(value, "USTD//"), "STRD/CUR/")
		case "TRTP", "ID", "PURP":
			memo += " " + value
		}
	}
	return memo
}

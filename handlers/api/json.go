package api

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"bursar/domain/fault"
	"bursar/domain/money"
)

const (
	maxDepth = 8
	// maxFieldLength keeps a refusal from echoing a huge name.
	maxFieldLength = 100
)

// The json package here, unlike encoding/json, refuses duplicate names and broken
// UTF-8, and tells "amount" from "Amount".
var strict = json.JoinOptions(json.RejectUnknownMembers(true), json.WithUnmarshalers(json.UnmarshalFromFunc(readAmount)))

// decode reads a body that can mean only one thing.
func decode[Body any](data []byte, body *Body) error {
	if err := checkSyntax(data); err != nil {
		return err
	}
	err := json.Unmarshal(data, body, strict)
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	field := fieldAt(misfit.JSONPointer)
	if refusal, ok := fault.As(misfit.Err); ok {
		return refusal.On(field)
	}
	if errors.Is(err, json.ErrUnknownName) {
		return fault.Invalid("unknown_field", "This request has no field “{0}”.", field).On(field)
	}
	return fault.Invalid("invalid_field", "“{0}” has the wrong type. Amounts and account numbers are strings.", field).On(field)
}

func checkSyntax(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	if decoder.PeekKind() != '{' {
		return fault.Invalid("invalid_json", "The body must be one JSON object.")
	}
	for open := true; open; open = decoder.StackDepth() > 0 {
		token, err := decoder.ReadToken()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
			field := fieldAt(syntax.JSONPointer)
			return fault.Invalid("invalid_json", "“{0}” is given twice.", field).On(field)
		}
		switch {
		case err != nil:
			return fault.Invalid("invalid_json", "The body is not valid JSON in UTF-8 after byte {0}.", decoder.InputOffset())
		case decoder.StackDepth() > maxDepth:
			return fault.Invalid("invalid_json", "The body may be nested at most {0} deep.", maxDepth)
		case token.Kind() == '"':
			if err := fault.CheckText("", token.String(), maxBodyBytes); err != nil {
				return fault.On(fieldAt(decoder.StackPointer()), err)
			}
		}
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return fault.Invalid("invalid_json", "The body must be one JSON object.")
	}
	return nil
}

// fieldAt names a place in the body: "lines.0.amount".
func fieldAt(pointer jsontext.Pointer) string {
	field := []rune(strings.ReplaceAll(strings.TrimPrefix(string(pointer), "/"), "/", "."))
	return string(field[:min(len(field), maxFieldLength)])
}

var plainAmount = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`)

// readAmount takes no JSON number, which the sender may have held as a float, and
// none of the separators and symbols that people type.
func readAmount(decoder *jsontext.Decoder, amount *money.Amount) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != '"' || !plainAmount.MatchString(token.String()) {
		return fault.Invalid("invalid_amount", "An amount is a string of digits with two decimals, like \"1020.50\".")
	}
	*amount, err = money.Parse(token.String())
	return err
}

func send[Answer any](c echo.Context, status int, contentType string, answer Answer) error {
	encoded, err := json.Marshal(answer, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return c.Blob(status, contentType, append(encoded, '\n'))
}

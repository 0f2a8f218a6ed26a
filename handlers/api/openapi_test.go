package api

import (
	"encoding"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"bursar/domain/access"
)

// node is any object of the OpenAPI file that may be a reference.
type node struct {
	Ref        string `yaml:"$ref"`
	Content    map[string]struct{ Schema node }
	Type       yaml.Node
	Required   yaml.Node
	Properties map[string]node
	Items      *node
}

type document struct {
	Paths map[string]map[string]struct {
		May         access.Scope `yaml:"x-may"`
		Parameters  []node
		RequestBody node `yaml:"requestBody"`
		Responses   map[string]node
	}
	Components map[string]map[string]node
}

func TestTheOpenAPIFileDescribesExactlyTheRoutes(t *testing.T) {
	t.Parallel()
	var doc document
	require.NoError(t, yaml.Unmarshal(openAPI, &doc))

	for _, route := range routes {
		path, method := regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.path, "{$1}"), strings.ToLower(route.method)
		operation, described := doc.Paths[path][method]
		require.True(t, described, "%s %s is not described", method, path)
		delete(doc.Paths[path], method)

		require.True(t, access.ClientActor(1, "", []access.Scope{operation.May}).May(route.permission), "x-may of %s", path)
		doc.compare(t, path, route.gives, operation.Responses["200"])
		doc.compare(t, path, reflect.TypeFor[problem](), operation.Responses["default"])
		if route.takes != nil {
			doc.compare(t, path, route.takes, operation.RequestBody)
			doc.compare(t, path, route.gives, operation.Responses["201"])
			require.Contains(t, operation.Parameters, node{Ref: "#/components/parameters/IdempotencyKey"}, path)
		}
	}
	for path, left := range doc.Paths {
		require.Empty(t, left, "%s is described but not served", path)
	}
}

// compare holds a Go type against its schema, field by field.
func (d document) compare(t *testing.T, place string, goType reflect.Type, schema node) {
	t.Helper()
	if section, name, ok := strings.Cut(strings.TrimPrefix(schema.Ref, "#/components/"), "/"); ok {
		d.compare(t, place, goType, d.Components[section][name])
		return
	}
	for _, content := range schema.Content {
		d.compare(t, place, goType, content.Schema)
		return
	}
	stated := schema.Type.Value
	if goType.Kind() == reflect.Pointer {
		require.Len(t, schema.Type.Content, 2, "%s may be null", place)
		goType, stated = goType.Elem(), schema.Type.Content[0].Value
	}
	require.Equal(t, jsonType(goType), stated, place)

	switch stated {
	case "array":
		d.compare(t, place+"[]", goType.Elem(), *schema.Items)
	case "object":
		fields := map[string]reflect.Type{}
		for field := range goType.Fields() {
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			if fields[name] = field.Type; option == "string" {
				fields[name] = reflect.TypeFor[string]()
			}
		}
		require.Equal(t, slices.Sorted(maps.Keys(fields)), slices.Sorted(maps.Keys(schema.Properties)), place)
		for _, required := range schema.Required.Content {
			require.Contains(t, fields, required.Value, place)
		}
		for name, fieldType := range fields {
			d.compare(t, place+" "+name, fieldType, schema.Properties[name])
		}
	}
}

func jsonType(goType reflect.Type) string {
	if goType.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return "string"
	}
	return map[reflect.Kind]string{
		reflect.String: "string", reflect.Int: "integer", reflect.Int64: "integer", reflect.Bool: "boolean",
		reflect.Slice: "array", reflect.Struct: "object",
	}[goType.Kind()]
}

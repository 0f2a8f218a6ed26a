package phrase

// Fact is a labelled value, such as a line of what a reviewer is shown.
type Fact struct {
	Label Text    `json:"label"`
	Value Message `json:"value"`
}

// Is makes a fact. The value is treated like an argument of Say.
func Is(label Text, value any) Fact { return Fact{Label: label, Value: argument(value)} }
